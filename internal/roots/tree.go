package roots

import (
	"io/fs"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfwarden/tfwarden/internal/hclfile"
	"github.com/tfwarden/tfwarden/internal/memo"
	"github.com/tfwarden/tfwarden/internal/unit"
)

// Tree is the modules of a repository, each read once. Paths are those of the
// file system that it is given. It is safe for concurrent use.
type Tree struct {
	fsys    fs.FS
	dialect Dialect
	units   *unit.Reader // nil unless Terragrunt is run
	modules memo.Map[string, *Module]
	files   memo.Map[string, parsedFile] // those that were needed again
	links   memo.Map[string, string]     // where each path that was asked about leads
	plain   memo.Map[string, *Module]    // as they are without Terragrunt

	candidates func() ([]string, error) // DiscoverIn of its own directory
}

// NewTree returns the Tree of fsys.
func NewTree(fsys fs.FS, dialect Dialect) *Tree {
	t := &Tree{fsys: fsys, dialect: dialect}
	t.candidates = sync.OnceValues(func() ([]string, error) { return t.Discovery().DiscoverIn(".") })
	return t
}

// Module returns the module in dir.
func (t *Tree) Module(dir string) *Module {
	m, _ := t.modules.Get(dir, func() (*Module, error) { return t.load(dir), nil }) // it returns none
	return m
}

func (t *Tree) modulesIn(dirs []string) []*Module {
	modules := make([]*Module, len(dirs))
	for i, dir := range dirs {
		modules[i] = t.Module(dir)
	}
	return modules
}

// linkTarget follows the symbolic links on the way to a file or a folder.
func (t *Tree) linkTarget(name string) string {
	target, _ := t.links.Get(name, func() (string, error) { return followLinks(t.fsys, name), nil }) // it returns none
	return target
}

// Closure returns dir and the local modules that it calls, at any depth.
func (t *Tree) Closure(dir string) []string {
	return t.reach(dir, func(m *Module) []string { return m.Calls })
}

// reach returns dir and the modules that callsOf leads to, at any depth.
func (t *Tree) reach(dir string, callsOf func(*Module) []string) []string {
	dirs := []string{dir}
	for i := 0; i < len(dirs); i++ {
		for _, called := range callsOf(t.Module(dirs[i])) {
			if !slices.Contains(dirs, called) {
				dirs = append(dirs, called)
			}
		}
	}
	return dirs
}

// makesModule reports whether a file of this name makes its directory a module.
func (t *Tree) makesModule(name string) bool {
	return IsConfig(name) || t.units != nil && name == unit.File
}

// Within reports whether a file is the path, or is in it.
func Within(file, dir string) bool {
	if dir == "." {
		return !strings.HasPrefix(file, "../")
	}
	return file == dir || strings.HasPrefix(file, dir+"/")
}

// parseFile returns nil for a file that is missing. What is wrong with one is left for the tool to say.
func (t *Tree) parseFile(file string) (hcl.Body, []byte) {
	found, _ := t.files.Get(file, func() (parsedFile, error) {
		source, err := fs.ReadFile(t.fsys, file)
		if err != nil {
			return parsedFile{}, err
		}
		body, _ := hclfile.Parse(file, source)
		return parsedFile{body: body, source: source}, nil
	})
	return found.body, found.source
}

type parsedFile struct {
	body   hcl.Body
	source []byte
}
