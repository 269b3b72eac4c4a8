package bundle

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tfwarden/tfwarden/internal/workdir"
)

// Dirs are where planning may write files that an apply needs, such as the zip of
// an archive_file: the workspace, and the root and its local modules wherever they are.
type Dirs struct {
	Workspace string   // absolute
	Dir       string   // the root, as an absolute path
	Modules   []string // as seen from Dir; "." among them
	DataDir   string   // absolute
	Ignored   []string // absolute; the files and folders that are the run's own, and not the plan's
}

// layout is Dirs without symbolic links, as the tool's own relative paths meet them.
type layout struct {
	root, dataDir string
	areas         []area // the workspace first
	ignored       []string
}

// area is a folder that is searched.
type area struct {
	path   string
	module string // as Dirs.Modules has it; "" for the workspace
}

func (d Dirs) layout() layout {
	workspace := workdir.Real(d.Workspace)
	l := layout{root: workdir.Real(d.Dir), dataDir: workdir.Real(d.DataDir), areas: []area{{path: workspace}}}
	for _, module := range d.Modules {
		if path := workdir.Real(filepath.Join(d.Dir, module)); !isWithin(workspace, path) {
			l.areas = append(l.areas, area{path: path, module: module})
		}
	}
	for _, ignored := range d.Ignored {
		if path := workdir.Real(ignored); ignored != "" && !isWithin(path, l.root) {
			l.ignored = append(l.ignored, path)
		}
	}
	return l
}

var (
	// fromInit matches what init brings back by itself, in the usual data folders.
	fromInit = regexp.MustCompile(`/\.terraform(/env-\w+)?/(providers|plugins|environment)$`)
	// inModules matches up to the modules that init has downloaded, with the data folder as its group.
	inModules = regexp.MustCompile(`^(.*?/\.terraform(?:/env-\w+)?)/modules(?:/|$)`)
)

// skips leaves out git, states, and what belongs to init or to the run. It holds for all within a folder.
func (l layout) skips(path string) bool {
	name := filepath.Base(path)
	isTools := name == ".terraform.lock.hcl" || strings.Contains(name, ".tfstate") && !isWithin(path, l.root)
	return name == ".git" || isTools || slices.Contains(l.ignored, path) || strings.Contains(path, "/.terraform/") && fromInit.MatchString(path)
}

// isOfAnotherRoot reports whether a path is among the downloaded modules of another root, whose init would meet it.
func (l layout) isOfAnotherRoot(path string) bool {
	m := inModules.FindStringSubmatch(path)
	return m != nil && m[1] != l.dataDir
}

// carries reports whether a file that is written at the path goes into the bundle.
func (l layout) carries(path string) bool {
	i := slices.IndexFunc(l.areas, func(a area) bool { return isWithin(a.path, path) })
	if i < 0 || l.isOfAnotherRoot(path) {
		return false
	}
	for ; path != l.areas[i].path; path = filepath.Dir(path) {
		if l.skips(path) {
			return false
		}
	}
	return true
}

// fromRoot spells a path as the root's code would.
func (l layout) fromRoot(path string) string { return workdir.Relative(l.root, path) }

// isWithin reports whether path is dir or lies in it. Both are absolute and clean.
func isWithin(dir, path string) bool {
	return path == dir || strings.HasPrefix(path, strings.TrimSuffix(dir, "/")+"/")
}
