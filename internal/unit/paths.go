package unit

import (
	"path"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfwarden/tfwarden/internal/workdir"
)

// This file finds the files that a unit names to the tool and to other programs.

func (r *reading) addTerraform(c *config, body *hclsyntax.Body) {
	if source := body.Attributes["source"]; source != nil {
		r.addSource(c, source)
	}
	for _, block := range body.Blocks {
		r.found.SetsEnvironment = r.found.SetsEnvironment || block.Body.Attributes["env_vars"] != nil
		for _, name := range []string{"required_var_files", "optional_var_files"} {
			for _, file := range elements(c.attribute(block.Body, name)) {
				r.addVarFile(c, file)
			}
		}
		for _, name := range []string{"arguments", "env_vars"} {
			arguments := elements(c.attribute(block.Body, name))
			r.noteArguments(arguments)
			for _, file := range varFilesAmong(arguments) {
				r.addVarFile(c, file)
			}
		}
		r.noteArguments(elements(c.attribute(block.Body, "execute")))
	}
}

// varFilesAmong returns what -var-file is given. An unknown argument that was made with that flag is returned whole.
func varFilesAmong(arguments []cty.Value) []cty.Value {
	const flag = "-var-file"
	var files []cty.Value
	followsFlag := false
	for _, argument := range arguments {
		if !argument.IsKnown() && (followsFlag || strings.Contains(originOf(argument).text, flag)) {
			files = append(files, argument)
		}
		line, _ := text(argument)
		words := strings.Fields(line)
		followsFlag = followsFlag && len(words) > 0
		for _, word := range words {
			_, name, isAssigned := strings.Cut(word, flag+"=")
			switch {
			case followsFlag:
				files = append(files, cty.StringVal(word))
			case isAssigned:
				files = append(files, cty.StringVal(name))
			}
			followsFlag = strings.HasSuffix(word, flag)
		}
	}
	return files
}

// addVarFile reads a relative path from where the tool runs, which has the files of the unit and of its source.
func (r *reading) addVarFile(c *config, file cty.Value) {
	name, isKnown := text(file)
	if !isKnown {
		c.unresolvedCall("a var file")
		return
	}
	r.noteFile(workdir.Resolve(r.dir, name))
	if r.found.Source != "" {
		r.noteFile(workdir.Resolve(r.reader.abs(r.found.Source), name))
	}
}

// noteArguments notes the words of a command that name a file, such as a script.
func (r *reading) noteArguments(arguments []cty.Value) {
	for _, argument := range arguments {
		for word := range strings.FieldsSeq(outlineOf(argument)) {
			if flag, name, isAssigned := strings.Cut(word, "="); isAssigned && strings.HasPrefix(flag, "-") {
				word = name
			}
			word = strings.Trim(word, `"';`)
			if strings.Contains(word, gap) {
				r.noteStart(word)
				continue
			}
			name := workdir.Resolve(r.dir, word)
			entry := r.reader.entry(name)
			if entry != nil && !entry.IsDir() || entry == nil && path.Ext(name) != "" {
				r.noteFile(name)
			}
		}
	}
}

// notePaths notes the absolute paths into the repository among the inputs, which is how the tool reaches out of
// the cache. A folder that holds the unit is only where other paths start.
func (r *reading) notePaths(v cty.Value) {
	if v.IsKnown() {
		for _, element := range elements(v) {
			r.notePaths(element)
		}
	}
	switch name := outlineOf(v); {
	case strings.Contains(name, gap):
		r.noteStart(name)
	case r.isInRepository(name) && !strings.HasPrefix(r.dir, path.Clean(name)+"/"):
		r.noteFolder(path.Clean(name))
	}
}

// noteStart notes the last folder that is known of an absolute path with a gap.
func (r *reading) noteStart(outline string) {
	start, _, _ := strings.Cut(outline, gap)
	if folder := path.Dir(start); r.isInRepository(folder) {
		r.noteFolder(folder)
	}
}

func (r *reading) isInRepository(name string) bool {
	return path.IsAbs(name) && strings.HasPrefix(path.Clean(name)+"/", r.reader.place.RepoRoot+"/")
}
