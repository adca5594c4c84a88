accepted:
  - crd: widgets.example.com
    version: v1
    path: .spec.net[].a
    rule: storage-loses-data
    change: objects are now stored by the schema of v2, where the field was removed
    id: de49db9cfeb577f7
    reason: meant
  - crd: widgets.example.com
    version: v1
    path: .spec.net[].b
    rule: storage-loses-data
    change: objects are now stored by the schema of v2, where the field was removed
    id: de49db9cfeb577f7
    reason: meant
  - crd: widgets.example.com
    version: v1
    path: .spec.net[].c
    rule: storage-loses-data
    change: objects are now stored by the schema of v2, where the field was removed
    id: de49db9cfeb577f7
    reason: meant
