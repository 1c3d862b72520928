package declare

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"strings"
)

// note is what Go's source says of a name, and reflection does not.
type note struct {
	doc        string
	parameters []string
}

// Docs holds notes by package and name, as "world.Tx.Spawn".
type Docs map[string]note

// Read adds the notes of the package in a folder, and returns its exported names.
func (d Docs) Read(dir string) (exported []string, err error) {
	files, err := filepath.Glob(filepath.Join(dir, "*.go"))
	if err != nil {
		return nil, err
	}
	for _, name := range files {
		if strings.HasSuffix(name, "_test.go") {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.ParseComments)
		if err != nil {
			return nil, err
		}
		for _, declaration := range file.Decls {
			exported = append(exported, d.add(file.Name.Name+".", declaration)...)
		}
	}
	return exported, nil
}

func (d Docs) add(prefix string, declaration ast.Decl) (exported []string) {
	name := func(id *ast.Ident, n note) {
		if d[prefix+id.Name] = n; id.IsExported() {
			exported = append(exported, id.Name)
		}
	}
	switch declaration := declaration.(type) {
	case *ast.FuncDecl:
		n := note{declaration.Doc.Text(), parametersOf(declaration.Type)}
		if declaration.Recv == nil {
			name(declaration.Name, n)
		} else {
			d[prefix+receiverOf(declaration.Recv.List[0].Type)+"."+declaration.Name.Name] = n
		}
	case *ast.GenDecl:
		for _, spec := range declaration.Specs {
			switch spec := spec.(type) {
			case *ast.TypeSpec:
				name(spec.Name, note{doc: declaration.Doc.Text()})
				d.addFields(prefix+spec.Name.Name+".", spec.Type)
			case *ast.ValueSpec:
				doc := spec.Doc
				if doc == nil {
					doc = declaration.Doc
				}
				for _, id := range spec.Names {
					name(id, note{doc: doc.Text()})
				}
			}
		}
	}
	return exported
}

func (d Docs) addFields(prefix string, t ast.Expr) {
	if s, ok := t.(*ast.StructType); ok {
		for _, field := range s.Fields.List {
			for _, id := range field.Names {
				d[prefix+id.Name] = note{doc: field.Doc.Text() + field.Comment.Text()}
			}
		}
	}
}

func parametersOf(f *ast.FuncType) (names []string) {
	for _, field := range f.Params.List {
		for _, id := range field.Names {
			names = append(names, id.Name)
		}
	}
	return names
}

func receiverOf(t ast.Expr) string {
	switch t := t.(type) {
	case *ast.StarExpr:
		return receiverOf(t.X)
	case *ast.IndexExpr:
		return receiverOf(t.X)
	case *ast.Ident:
		return t.Name
	}
	return ""
}
