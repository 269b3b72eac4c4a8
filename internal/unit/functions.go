package unit

import (
	"errors"
	"io/fs"
	"maps"
	"path"
	"slices"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"github.com/tfwarden/tfwarden/internal/workdir"
)

// placeFunctions give a path that depends on where the unit is.
var placeFunctions = []string{
	"get_terragrunt_dir", "get_original_terragrunt_dir", "get_parent_terragrunt_dir", "path_relative_to_include",
	"path_relative_from_include", "get_repo_root", "get_path_from_repo_root", "get_path_to_repo_root", "find_in_parent_folders",
}

// fileFunctions take a path first. What a function makes of the file is unknown unless it is in readFile.
var fileFunctions = map[string]struct{}{
	"file": {}, "fileexists": {}, "fileset": {}, "templatefile": {}, "filebase64": {}, "filemd5": {}, "filesha1": {},
	"filesha256": {}, "filesha512": {}, "filebase64sha256": {}, "filebase64sha512": {}, "sops_decrypt_file": {},
	"read_tfvars_file": {}, "mark_as_read": {}, "mark_glob_as_read": {},
}

// functions implements those among the stubs that depend on the unit or on its files.
func (c *config) functions(stubs *hcl.EvalContext) map[string]function.Function {
	implemented := map[string]function.Function{}
	for name := range stubs.Functions {
		_, readsFile := fileFunctions[name]
		switch {
		case readsFile:
			implemented[name] = variadic(func(arguments []cty.Value) (cty.Value, error) { return c.readFile(name, arguments) })
		case slices.Contains(placeFunctions, name):
			implemented[name] = ofTexts(func(arguments []string) (string, error) { return c.place(name, arguments) })
		case name == "abspath":
			implemented[name] = ofText(func(name string) string { return workdir.Resolve(c.reading.dir, name) })
		case name == "read_terragrunt_config":
			implemented[name] = variadic(c.readConfig)
		case name == "get_env":
			implemented[name] = variadic(c.getEnv)
		case name == "run_cmd":
			implemented[name] = variadic(c.runCmd)
		}
	}
	if _, isCalled := implemented["find_in_parent_folders"]; isCalled {
		implemented["find_in_parent_folders"] = variadic(c.findInParents)
	}
	return implemented
}

func (c *config) place(function string, arguments []string) (string, error) {
	top := c.reading.reader.place.RepoRoot
	switch function {
	case "get_terragrunt_dir":
		return c.dir(), nil
	case "get_original_terragrunt_dir":
		return c.reading.dir, nil
	case "get_repo_root":
		return top, nil
	case "get_path_from_repo_root":
		return workdir.Relative(top, c.dir()), nil
	case "get_path_to_repo_root":
		return workdir.Relative(c.dir(), top), nil
	}
	parent, err := c.parentDir(arguments)
	switch function {
	case "path_relative_to_include":
		return workdir.Relative(parent, c.dir()), err
	case "path_relative_from_include":
		return workdir.Relative(c.dir(), parent), err
	}
	return parent, err
}

// parentDir is the directory of the included file that a function means.
func (c *config) parentDir(names []string) (string, error) {
	if c.child != c || len(c.includes) == 0 {
		return path.Dir(c.file.path), nil
	}
	for _, included := range c.includes {
		if len(c.includes) == 1 || slices.Contains(names, included.name) {
			return path.Dir(included.config.file.path), nil
		}
	}
	return c.dir(), errors.New("it must name an include")
}

// findInParents notes each place where it looked, since a file that was deleted there was the one before.
func (c *config) findInParents(arguments []cty.Value) (cty.Value, error) {
	name := File
	if len(arguments) > 0 {
		given, isKnown := text(arguments[0])
		if !isKnown {
			return cty.DynamicVal, nil
		}
		name = given
	}
	for dir := c.dir(); dir != path.Dir(dir); {
		dir = path.Dir(dir)
		candidate := path.Join(dir, name)
		entry := c.reading.reader.entry(candidate)
		if entry != nil {
			return cty.StringVal(candidate), nil
		}
		c.reading.noteFile(candidate)
	}
	if len(arguments) > 1 {
		return arguments[1], nil
	}
	return cty.NilVal, errors.New("no folder above has it")
}

func (c *config) getEnv(arguments []cty.Value) (cty.Value, error) {
	if !c.reading.usesEnv || len(arguments) == 0 {
		return cty.DynamicVal, nil
	}
	name, isKnown := text(arguments[0])
	switch set := c.reading.reader.place.Getenv(name); {
	case set != "":
		return cty.StringVal(set), nil
	case isKnown && len(arguments) > 1:
		return arguments[1], nil
	}
	return cty.DynamicVal, nil
}

func (c *config) runCmd(arguments []cty.Value) (cty.Value, error) {
	c.reading.noteArguments(arguments)
	return cty.DynamicVal, nil
}

func (c *config) readFile(function string, arguments []cty.Value) (cty.Value, error) {
	if len(arguments) == 0 {
		return cty.NilVal, errors.New("it needs a path")
	}
	given, isKnown := text(arguments[0])
	if !isKnown {
		c.unresolvedCall(function)
		return cty.DynamicVal, nil
	}
	// Terraform's functions start at the file that calls them, and Terragrunt's own at the unit.
	name := workdir.Resolve(path.Dir(c.file.path), given)
	switch function {
	case "fileset":
		return c.fileset(name, arguments[1:])
	case "mark_glob_as_read":
		folder, _ := doublestar.SplitPattern(workdir.Resolve(c.dir(), given))
		c.reading.noteFolder(folder)
		return cty.DynamicVal, nil
	}
	c.reading.noteFile(name)
	c.reading.noteFile(workdir.Resolve(c.dir(), given))
	switch function {
	case "mark_as_read":
		return arguments[0], nil
	case "fileexists":
		return cty.BoolVal(c.reading.reader.exists(name)), nil
	case "read_tfvars_file":
		return c.variablesAsJSON(workdir.Resolve(c.reading.dir, given))
	case "file", "templatefile":
		return c.contents(name, arguments[1:])
	}
	return cty.DynamicVal, nil
}

// contents returns a file, or with variables what it gives as a template. One outside the repository is the machine's, and unknown.
func (c *config) contents(name string, variables []cty.Value) (cty.Value, error) {
	reader := c.reading.reader
	if !fs.ValidPath(workdir.Relative(reader.place.RepoRoot, name)) {
		return cty.DynamicVal, nil
	}
	data, err := fs.ReadFile(reader.fsys, reader.local(name))
	if err != nil || len(variables) == 0 {
		return cty.StringVal(string(data)), err
	}
	template, diagnostics := hclsyntax.ParseTemplate(data, name, hcl.InitialPos)
	if diagnostics.HasErrors() {
		return cty.NilVal, diagnostics
	}
	stubs := stubsFor(template)
	scope := stubs.NewChild()
	scope.Functions = c.functions(stubs)
	delete(scope.Functions, "templatefile") // a template may not call another
	scope.Variables = map[string]cty.Value{}
	maps.Copy(scope.Variables, Members(variables[0]))
	v, diagnostics := template.Value(scope)
	if diagnostics.HasErrors() {
		return cty.DynamicVal, nil
	}
	return v, nil
}

func (c *config) variablesAsJSON(name string) (cty.Value, error) {
	contents, err := c.contents(name, nil)
	source, isKnown := text(contents)
	if err != nil || !isKnown || path.Ext(name) == ".json" {
		return contents, err
	}
	parsed, _ := hclsyntax.ParseConfig([]byte(source), name, hcl.InitialPos) // what is wrong is for Terragrunt to say
	attributes, _ := parsed.Body.JustAttributes()
	members := map[string]cty.Value{}
	for variable, attribute := range attributes {
		members[variable], _ = attribute.Expr.Value(nil)
	}
	return stdlib.JSONEncode(cty.ObjectVal(members))
}

func (c *config) fileset(dir string, patterns []cty.Value) (cty.Value, error) {
	if len(patterns) != 1 {
		return cty.NilVal, errors.New("it needs a pattern")
	}
	pattern, isKnown := text(patterns[0])
	if !isKnown {
		c.reading.noteFolder(dir)
		return cty.DynamicVal, nil
	}
	folder, rest := doublestar.SplitPattern(path.Join(dir, pattern))
	c.reading.noteFolder(folder)
	var found []cty.Value
	reader := c.reading.reader
	top := reader.local(folder)
	_ = fs.WalkDir(reader.fsys, top, func(name string, entry fs.DirEntry, err error) error { // what cannot be read has no files
		if err == nil && !entry.IsDir() && doublestar.MatchUnvalidated(rest, workdir.Relative(folder, reader.abs(name))) {
			found = append(found, cty.StringVal(workdir.Relative(dir, reader.abs(name))))
		}
		return nil
	})
	if len(found) == 0 {
		return cty.SetValEmpty(cty.String), nil
	}
	return cty.SetVal(found), nil
}
