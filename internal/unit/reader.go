package unit

import (
	"io/fs"
	"path"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/tfwarden/tfwarden/internal/memo"
	"github.com/tfwarden/tfwarden/internal/workdir"
)

// Place is where a file system lies, since Terragrunt's functions deal in absolute paths.
type Place struct {
	Dir      string // the file system's ".", as an absolute path
	RepoRoot string // absolute
	Getenv   func(name string) string
}

// Reader reads the units of one file system, and each file that they share once. It is safe for concurrent use.
type Reader struct {
	fsys  fs.FS
	place Place

	listings memo.Map[string, []fs.DirEntry]
	files    memo.Map[string, *file]
}

// NewReader returns a Reader.
func NewReader(fsys fs.FS, place Place) *Reader { return &Reader{fsys: fsys, place: place} }

// On returns a Reader of another version of the same files.
func (r *Reader) On(fsys fs.FS) *Reader { return NewReader(fsys, r.place) }

// Read returns the unit in dir, or nil if that has no terragrunt.hcl.
//
// Another job may have another environment, so get_env is unknown at first. Only where
// that hides a path does this job's environment fill it in, and the unit stays Unresolved.
func (r *Reader) Read(dir string) *Unit {
	if !r.exists(r.abs(path.Join(dir, File))) {
		return nil
	}
	unit := newReading(r, dir, false).unit()
	if unit.Unresolved == "" {
		return unit
	}
	inThisJob := newReading(r, dir, true).unit()
	inThisJob.Unresolved = unit.Unresolved
	return inThisJob
}

func (r *Reader) abs(name string) string { return workdir.Resolve(r.place.Dir, name) }

// local spells an absolute path as the file system does.
func (r *Reader) local(absolute string) string { return workdir.Relative(r.place.Dir, absolute) }

func (r *Reader) list(dir string) []fs.DirEntry {
	entries, _ := r.listings.Get(dir, func() ([]fs.DirEntry, error) {
		entries, _ := fs.ReadDir(r.fsys, r.local(dir)) // what cannot be listed holds nothing
		return entries, nil
	})
	return entries
}

// entry is nil for a path that does not exist.
func (r *Reader) entry(name string) fs.DirEntry {
	entries := r.list(path.Dir(name))
	base := path.Base(name)
	if i := slices.IndexFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == base }); i >= 0 {
		return entries[i]
	}
	return nil
}

func (r *Reader) exists(name string) bool { return r.entry(name) != nil }

// file is a parsed configuration file.
type file struct {
	path   string // absolute
	source []byte
	body   *hclsyntax.Body // empty if the file cannot be read
	whole  bool

	dependencies []string         // the labels that it refers to
	functions    *hcl.EvalContext // the pure ones, and a stub for each that is not implemented
}

func (r *Reader) file(name string) *file {
	f, _ := r.files.Get(name, func() (*file, error) { return r.parse(name), nil })
	return f
}

func (r *Reader) parse(name string) *file {
	source, err := fs.ReadFile(r.fsys, r.local(name))
	parsed, diagnostics := hclsyntax.ParseConfig(source, name, hcl.InitialPos)
	f := &file{path: name, source: source, body: &hclsyntax.Body{}, whole: err == nil && !diagnostics.HasErrors()}
	if body, ok := parsed.Body.(*hclsyntax.Body); ok && f.whole {
		f.body = body
	}
	f.functions = stubsFor(f.body)
	visit(f.body, func(reference *hclsyntax.ScopeTraversalExpr) {
		if steps := names(reference.Traversal); len(steps) > 1 && steps[0] == "dependency" {
			f.dependencies = append(f.dependencies, steps[1])
		}
	})
	return f
}

// stubsFor returns the pure functions, and makes unknown the result of any other that the code calls.
func stubsFor(code hclsyntax.Node) *hcl.EvalContext {
	scope := pureScope.NewChild()
	scope.Functions = map[string]function.Function{}
	visit(code, func(call *hclsyntax.FunctionCallExpr) {
		if _, isPure := pureScope.Functions[call.Name]; !isPure {
			scope.Functions[call.Name] = opaque
		}
	})
	return scope
}

func (f *file) blocks(kind string) []*hclsyntax.Block {
	return slices.DeleteFunc(slices.Clone(f.body.Blocks), func(block *hclsyntax.Block) bool { return block.Type != kind })
}

// visit calls found with each node of one type.
func visit[T hclsyntax.Node](top hclsyntax.Node, found func(T)) {
	_ = hclsyntax.VisitAll(top, func(node hclsyntax.Node) hcl.Diagnostics { // there are none
		if wanted, ok := node.(T); ok {
			found(wanted)
		}
		return nil
	})
}

// names returns the steps of a reference, as far as they are names.
func names(reference hcl.Traversal) []string {
	var steps []string
	for _, step := range reference {
		switch step := step.(type) {
		case hcl.TraverseRoot:
			steps = append(steps, step.Name)
		case hcl.TraverseAttr:
			steps = append(steps, step.Name)
		case hcl.TraverseIndex:
			key, isText := text(step.Key)
			if !isText {
				return steps
			}
			steps = append(steps, key)
		}
	}
	return steps
}

func label(block *hclsyntax.Block) string {
	if len(block.Labels) == 0 {
		return ""
	}
	return block.Labels[0]
}
