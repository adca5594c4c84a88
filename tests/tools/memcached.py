"""Creates, gets, lists and deletes an object through a client generated from our OpenAPI."""
import os

from client import Client
from client.api.kubedb_com_v_1_alpha_2 import (
    create_kubedb_com_v1_alpha_2_namespaced_memcached as create,
    delete_kubedb_com_v1_alpha_2_namespaced_memcached as delete,
    list_kubedb_com_v1_alpha_2_namespaced_memcached as list_all,
    read_kubedb_com_v1_alpha_2_namespaced_memcached as read,
)
from client.models import IoK8SApimachineryPkgApisMetaV1DeleteOptions as DeleteOptions
from client.models import IoK8SApimachineryPkgApisMetaV1ObjectMeta as ObjectMeta
from client.models import Memcached, MemcachedSpec

client = Client(os.environ["KUBE_PROXY"], httpx_args={"trust_env": False})
where = {"namespace": "default", "client": client}

sent = Memcached(metadata=ObjectMeta(name="sessions"), spec=MemcachedSpec(version="1.6"))
created = create.sync_detailed(body=sent, **where)
assert created.status_code == 201, created.content
assert read.sync(name="sessions", **where).spec.version == "1.6"
assert [item.metadata.name for item in list_all.sync(**where).items] == ["sessions"]
assert create.sync(body=sent, **where).reason == "AlreadyExists"
assert delete.sync(name="sessions", body=DeleteOptions(), **where).status == "Success"
assert read.sync(name="sessions", **where).reason == "NotFound"
print("The generated client works.")
