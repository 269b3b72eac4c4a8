package roots

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/tfwarden/tfwarden/internal/hclfile"
)

// IsAside reports whether a directory without a backend is a template, an example or a test's set-up.
// A folder that one of the globs spells out is asked for, and sets nothing aside.
func (d Discovery) IsAside(dir string, globs []string) bool {
	if d.tree.Module(dir).Backend != "" {
		return false
	}
	for folder := dir; !isTop(folder); folder = path.Dir(folder) {
		if d.setsAside(folder, dir) && !slices.Contains(spelledFolders(globs, dir), path.Base(folder)) {
			return true
		}
	}
	return false
}

func isTop(dir string) bool { return dir == "." || dir == "/" || path.Base(dir) == ".." }

// spelledFolders returns the names in those of the globs that match a directory.
func spelledFolders(globs []string, dir string) []string {
	var names []string
	for _, glob := range globs {
		if glob == dir || MatchesAny([]string{glob}, dir) {
			names = append(names, strings.FieldsFunc(glob, func(r rune) bool { return strings.ContainsRune("/{},", r) })...)
		}
	}
	return names
}

// setsAside judges one of the folders on the way to dir. An environment is often called
// test, so that name alone says nothing.
func (d Discovery) setsAside(folder, dir string) bool {
	name := path.Base(folder)
	switch {
	case strings.HasPrefix(name, "."), name == "examples", name == "testdata":
		return true
	case name == "tests" && (folder != dir || d.tree.Module(path.Dir(folder)).Files > 0):
		return true
	case name == "test" && folder != dir && (Within(dir, folder+"/fixtures") || d.holdsOnlyTests(folder)):
		return true
	}
	return d.isCalledByTest(path.Dir(folder), dir)
}

// holdsOnlyTests reports whether a folder has tests, and no configuration that they could be the tests of.
func (d Discovery) holdsOnlyTests(folder string) bool {
	return d.tree.Module(folder).Files == 0 && len(d.tree.Module(folder).tests) > 0
}

// IsTest reports whether a file of this name holds tests: the tools' own, or Terratest's.
func IsTest(name string) bool { return isOwnTest(name) || strings.HasSuffix(name, "_test.go") }

func isOwnTest(name string) bool {
	extensions := []string{".tftest.hcl", ".tftest.json", ".tofutest.hcl", ".tofutest.json"}
	return slices.ContainsFunc(extensions, func(extension string) bool { return strings.HasSuffix(name, extension) })
}

// isCalledByTest reports whether a test of the module in tested runs the one in dir.
func (d Discovery) isCalledByTest(tested, dir string) bool {
	if d.tree.Module(tested).Files == 0 {
		return false
	}
	for _, file := range slices.Concat(d.tree.Module(tested).tests, d.tree.Module(path.Join(tested, "tests")).tests) {
		isDir := func(source string) bool { return isLocal(source) && path.Join(tested, source) == dir }
		if isOwnTest(file) && slices.ContainsFunc(sourcesInTest(d.tree.fsys, file), isDir) {
			return true
		}
	}
	return false
}

var (
	testSchema = &hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{{Type: "run", LabelNames: []string{"name"}}}}
	runSchema  = &hcl.BodySchema{Blocks: []hcl.BlockHeaderSchema{{Type: "module"}}}
)

// sourcesInTest returns the modules that a test file runs. They are relative to the module under test.
func sourcesInTest(fsys fs.FS, file string) []string {
	data, _ := fs.ReadFile(fsys, file) // what cannot be read runs none
	body, _ := hclfile.Parse(file, data)
	if body == nil {
		return nil
	}
	var sources []string
	content, _, _ := body.PartialContent(testSchema)
	for _, run := range content.Blocks {
		inner, _, _ := run.Body.PartialContent(runSchema)
		for _, call := range inner.Blocks {
			sources = append(sources, stringOf(constant(call.Body, "source")))
		}
	}
	return sources
}
