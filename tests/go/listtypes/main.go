// Command listtypes prints crdgen-core's topology.tsv. It reads the markers in the Go source of
// Kubernetes' own types, from which the API server's OpenAPI is generated too. go.mod decides the
// release, which should be the newest that k8s-openapi has.
package main

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"log"
	"maps"
	"os/exec"
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
)

// A definition is a struct, with the file that says what its imports are called.
type definition struct {
	pkg     string
	file    *ast.File
	markers markers
	fields  []*ast.Field
}

// A field is what a struct has under one name in JSON.
type field struct {
	*ast.Field
	owner     definition
	name      string
	omitEmpty bool
	markers   markers
}

// markers has the values of each `+name=value` in a comment.
type markers map[string][]string

var (
	structs = map[string]definition{} // by import path, a dot and the type's name
	aliases = map[string]string{}     // what each other type is declared as
	groups  = map[string]string{}     // by import path
	lines   = map[string]bool{}
)

func main() {
	list := exec.Command("go", "list", "-find", "-f", "{{.ImportPath}} {{.Dir}}", "k8s.io/api/...",
		"k8s.io/apimachinery/pkg/apis/meta/v1",
		"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1",
		"k8s.io/kube-aggregator/pkg/apis/apiregistration/v1")
	list.Stderr = log.Writer()
	packages, err := list.Output()
	if err != nil {
		log.Fatal(err)
	}
	for line := range strings.Lines(string(packages)) {
		pkg, folder, _ := strings.Cut(strings.TrimSpace(line), " ")
		read(pkg, folder)
	}
	for name, definition := range structs {
		describe(name, definition)
	}
	fmt.Println("# From the Go source of Kubernetes' types, by `make tables`: type, field, keyword, value.")
	for _, line := range slices.Sorted(maps.Keys(lines)) {
		fmt.Println(line)
	}
}

func read(pkg, folder string) {
	names, _ := filepath.Glob(filepath.Join(folder, "*.go"))
	for _, name := range names {
		if strings.HasSuffix(name, "_test.go") || strings.Contains(path.Base(name), "generated") {
			continue
		}
		positions := token.NewFileSet()
		file, err := parser.ParseFile(positions, name, nil, parser.ParseComments)
		if err != nil {
			log.Fatal(err)
		}
		for node := range ast.Preorder(file) {
			declaration, ok := node.(*ast.GenDecl)
			if !ok || len(declaration.Specs) != 1 {
				continue
			}
			switch spec := declaration.Specs[0].(type) {
			case *ast.ValueSpec:
				if spec.Names[0].Name == "GroupName" {
					groups[pkg] = strings.Trim(spec.Values[0].(*ast.BasicLit).Value, `"`)
				}
			case *ast.TypeSpec:
				if body, ok := spec.Type.(*ast.StructType); ok {
					structs[pkg+"."+spec.Name.Name] = definition{pkg, file, markersOf(declaration.Doc), body.Fields.List}
				} else if _, isList := spec.Type.(*ast.ArrayType); !isList {
					aliases[pkg+"."+spec.Name.Name] = definition{pkg: pkg, file: file}.resolve(spec.Type)
				}
			}
		}
	}
}

func markersOf(comment *ast.CommentGroup) markers {
	found := markers{}
	for line := range strings.Lines(comment.Text()) {
		if marker, ok := strings.CutPrefix(strings.TrimSpace(line), "+"); ok {
			name, value, _ := strings.Cut(marker, "=")
			found[name] = append(found[name], value)
		}
	}
	return found
}

// resolve gives the key in `structs` of a type, or of a list's items.
func (d definition) resolve(expression ast.Expr) string {
	switch expression := expression.(type) {
	case *ast.Ident:
		return d.pkg + "." + expression.Name
	case *ast.StarExpr:
		return d.resolve(expression.X)
	case *ast.ArrayType:
		return d.resolve(expression.Elt)
	case *ast.SelectorExpr:
		for _, imported := range d.file.Imports {
			pkg := strings.Trim(imported.Path.Value, `"`)
			name := path.Base(pkg)
			if imported.Name != nil {
				name = imported.Name.Name
			}
			if name == fmt.Sprint(expression.X) {
				return pkg + "." + expression.Sel.Name
			}
		}
	}
	return ""
}

func underlying(name string) string {
	for aliases[name] != "" {
		name = aliases[name]
	}
	return name
}

// jsonFields includes the fields of embedded structs.
func (d definition) jsonFields() (all []field) {
	for _, declared := range d.fields {
		var tag string
		if declared.Tag != nil {
			tag = reflect.StructTag(strings.Trim(declared.Tag.Value, "`")).Get("json")
		}
		name, options, _ := strings.Cut(tag, ",")
		if name == "" && len(declared.Names) == 0 {
			all = append(all, structs[underlying(d.resolve(declared.Type))].jsonFields()...)
		} else if name != "" && name != "-" {
			all = append(all, field{declared, d, name, strings.Contains(options, "omitempty"), markersOf(declared.Doc)})
		}
	}
	return all
}

func add(name, field, keyword, value string) {
	name = strings.ReplaceAll(strings.TrimPrefix(name, "k8s.io/"), "/", ".")
	lines[strings.Join([]string{name, field, keyword, value}, "\t")] = true
}

func describe(name string, d definition) {
	for _, mapType := range d.markers["structType"] {
		add(name, "", "map-type", mapType)
	}
	for _, f := range d.jsonFields() {
		for _, mapType := range slices.Concat(f.markers["mapType"], f.markers["structType"]) {
			add(name, f.name, "map-type", mapType)
		}
		if keys := f.markers["listMapKey"]; keys != nil {
			add(name, f.name, "list-map-keys", strings.Join(keys, ","))
			describeKeys(f.owner.resolve(f.Type), keys)
		} else if listType := f.markers["listType"]; listType != nil {
			add(name, f.name, "list-type", listType[0])
		}
	}
	// k8s-openapi refuses to read a resource under another kind. No operator embeds a list.
	embeds := func(part string) bool {
		return slices.ContainsFunc(d.fields, func(f *ast.Field) bool {
			return len(f.Names) == 0 && strings.HasSuffix(d.resolve(f.Type), "/meta/v1."+part)
		})
	}
	if strings.HasPrefix(name, "k8s.io/api/") && embeds("TypeMeta") && embeds("ObjectMeta") {
		add(name, "apiVersion", "value", path.Join(groups[d.pkg], path.Base(d.pkg)))
		add(name, "kind", "value", strings.TrimPrefix(name, d.pkg+"."))
	}
}

// describeKeys adds the default of each key that an item may leave out.
func describeKeys(item string, keys []string) {
	for _, f := range structs[item].jsonFields() {
		isOptional := f.markers["required"] == nil && (f.omitEmpty || f.markers["optional"] != nil)
		if !slices.Contains(keys, f.name) || !isOptional {
			continue
		}
		if stated := f.markers["default"]; stated != nil {
			add(item, f.name, "default", stated[0])
		} else if !f.omitEmpty && strings.HasSuffix(underlying(f.owner.resolve(f.Type)), ".string") {
			add(item, f.name, "default", `""`)
		}
	}
}
