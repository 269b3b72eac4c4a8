// Package roots reads Terraform configuration without running the tool.
package roots

import (
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/tfwarden/tfwarden/internal/hclfile"
	"github.com/tfwarden/tfwarden/internal/unit"
)

// Module is what the files of one directory declare.
type Module struct {
	Files  int  // configuration files
	Broken bool // one of them cannot be read or parsed, so the rest may be incomplete
	Tofu   bool // some can only be OpenTofu's

	Backend          string   // its type; "cloud" for a cloud block
	BackendFile      string   // the path of the file that declares it
	Paths            []string // of the configuration files
	Providers        bool     // it, or a module that it downloads, may need one
	Calls            []string // the directories of the local modules that it calls
	Links            []string // where its symbolic links lead
	Variables        []Variable
	Sensitive        []string // the literals that it passes to sensitive()
	SensitiveOutputs []string

	Unit            *unit.Unit // nil unless Terragrunt runs it
	codeBackendFile string     // a unit's BackendFile, were it not for Terragrunt's blocks

	inForce        []string   // the paths of the files that the tool reads, the overrides last
	shadowed       []Variable // those of the files that OpenTofu passes over
	encryptionUses []hcl.Traversal
	passphrases    []hcl.Expression
	requirements   []requirement
	tests          []string // the paths of its test files
	paths          pathSources
	blocks         map[string]Block    // by address and file
	references     map[string][]string // the data sources and locals that each block or local refers to
}

// Variable is an input variable.
type Variable struct {
	Name                 string
	Sensitive, Ephemeral bool
	Default              cty.Value
}

var sensitiveCall = regexp.MustCompile(`sensitive\(\s*"([^"\\$]+)"\s*\)`)

var extensions = []string{".tf", ".tf.json", ".tofu", ".tofu.json"}

// IsConfig reports whether the tools read a file of this name as configuration.
func IsConfig(name string) bool {
	return !strings.HasPrefix(name, ".") && slices.ContainsFunc(extensions, func(ext string) bool { return strings.HasSuffix(name, ext) })
}

// Load reads the module in dir. What is wrong with it is left for the tool to say.
func Load(fsys fs.FS, dir string, dialect Dialect) *Module {
	entries, err := fs.ReadDir(fsys, dir)
	m := &Module{Broken: err != nil}
	for _, entry := range entries {
		if entry.Type()&fs.ModeSymlink != 0 {
			if target, err := fs.ReadLink(fsys, path.Join(dir, entry.Name())); err == nil {
				m.Links = append(m.Links, path.Join(dir, target))
			}
		}
		if IsConfig(entry.Name()) && !entry.IsDir() {
			m.Paths = append(m.Paths, path.Join(dir, entry.Name()))
		}
		if IsTest(entry.Name()) {
			m.tests = append(m.tests, path.Join(dir, entry.Name()))
		}
	}
	m.Files = len(m.Paths)
	m.inForce = dialect.inForce(m.Paths)
	for _, file := range overridesLast(m.Paths) {
		if dialect.mayRead(file) {
			m.readFile(fsys, file)
		}
	}
	for _, called := range m.Calls {
		if target := followLinks(fsys, called); target != called {
			m.Calls = append(m.Calls, target)
		}
	}
	return m
}

func (m *Module) readFile(fsys fs.FS, file string) {
	m.Tofu = m.Tofu || isTofuFile(file)
	data, err := fs.ReadFile(fsys, file)
	if err != nil {
		m.Broken = true
	}
	for _, call := range sensitiveCall.FindAllSubmatch(data, -1) {
		m.Sensitive = append(m.Sensitive, string(call[1]))
	}
	body, whole := hclfile.Parse(file, data)
	if !whole {
		m.Broken = true
	}
	if body != nil {
		m.readBlocks(body, file)
	}
}

// followLinks follows the symbolic links on the way to dir.
func followLinks(fsys fs.FS, dir string) string {
	const maxLinks = 16
	at := dir
	links := 0
	for at != path.Dir(at) && links < maxLinks {
		target, err := fs.ReadLink(fsys, at)
		if err != nil || path.IsAbs(target) {
			at = path.Dir(at)
			continue
		}
		dir = path.Join(path.Dir(at), target, strings.TrimPrefix(dir, at))
		at = dir
		links++
	}
	return dir
}
