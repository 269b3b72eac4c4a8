package roots

import (
	"io/fs"
	"path"
	"slices"
	"strings"
)

// Code is a root's own module with the local ones that it calls.
type Code struct {
	tree *Tree
	dir  string
	// Each is the part of the root's Closure that one tool loads. It leaves out the modules that only
	// a file of the other tool calls, and those whose call an override points elsewhere.
	OfTerraform, OfTofu []*Module
}

// Code returns that of the root in dir.
func (t *Tree) Code(dir string) Code {
	return Code{tree: t, dir: dir, OfTerraform: loadedBy(t, false, dir), OfTofu: loadedBy(t, true, dir)}
}

func loadedBy(t *Tree, isTofu bool, dir string) []*Module {
	dirs := t.reach(dir, func(m *Module) []string {
		idle := m.idleCalls(t.fsys, isTofu)
		return slices.DeleteFunc(slices.Clone(m.Calls), func(called string) bool { return idle[called] })
	})
	return t.modulesIn(dirs)
}

func (c Code) ofEither() []*Module { return c.tree.modulesIn(c.tree.Closure(c.dir)) }

// idleCalls says of each directory that the module's blocks name whether a tool follows none of them.
func (m *Module) idleCalls(fsys fs.FS, isTofu bool) map[string]bool {
	idle := map[string]bool{}
	mark := func(called string, isIdle bool) {
		idle[called] = isIdle
		idle[followLinks(fsys, called)] = isIdle
	}
	for _, block := range m.blocks {
		if isLocal(block.source) {
			mark(path.Join(block.dir, block.source), true)
		}
	}
	for _, name := range m.Declared() {
		read := slices.DeleteFunc(m.definitions(name), func(block Block) bool { return !isReadBy(isTofu, block.File, m.Paths) })
		if len(read) > 0 && isLocal(sourceOf(read)) {
			mark(path.Join(read[0].dir, sourceOf(read)), false)
		}
	}
	return idle
}

// NeedsTofu reports whether the root has code for OpenTofu, or calls a module that Terraform would find empty.
func (c Code) NeedsTofu() bool {
	hasOnlyTofuFiles := func(m *Module) bool {
		return len(m.Paths) > 0 && !slices.ContainsFunc(m.Paths, func(file string) bool { return !isTofuFile(file) })
	}
	return c.tree.Module(c.dir).Tofu || slices.ContainsFunc(c.OfTerraform, hasOnlyTofuFiles)
}

// OnlyForTofu returns the .tofu files that have no .tf twin, unless the inputs ask for Terraform.
func (c Code) OnlyForTofu() []string {
	if c.tree.dialect == OnlyTerraform {
		return nil
	}
	var files []string
	for _, m := range c.OfTerraform {
		for _, file := range m.Paths {
			isItsTwin := func(other string) bool { return !isTofuFile(other) && TofuTwin(other) == file }
			if isTofuFile(file) && !slices.ContainsFunc(m.Paths, isItsTwin) {
				files = append(files, file)
			}
		}
	}
	return files
}

// SkipsTofuFiles reports whether there are .tofu files that were not read, because Terraform is to run the root.
func (c Code) SkipsTofuFiles() bool {
	hasOne := func(m *Module) bool { return slices.ContainsFunc(m.Paths, isTofuFile) }
	return c.tree.dialect == OnlyTerraform && slices.ContainsFunc(c.ofEither(), hasOne)
}

// NeedsProviders reports whether init may install any.
func (c Code) NeedsProviders() bool {
	return slices.ContainsFunc(c.ofEither(), func(m *Module) bool { return m.Providers || m.Broken })
}

// Text returns all the files, one after the other.
func (c Code) Text() string {
	var text strings.Builder
	for _, m := range c.ofEither() {
		for _, file := range m.Paths {
			data, _ := fs.ReadFile(c.tree.fsys, file) // what cannot be read is for the tool to report
			text.Write(data)
		}
	}
	return text.String()
}
