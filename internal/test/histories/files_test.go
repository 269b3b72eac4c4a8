package histories

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// files are contents by path. None is empty.
type files = map[string]string

// layout is how a repository's workflow finds its roots.
type layout string

const (
	singleRoot      layout = "one root in working-directory"
	discoveredRoots layout = "discovered roots"
	listedRoots     layout = "listed roots"
)

// rootName is what the product calls a root.
func (l layout) rootName(c code, root string) string {
	if l == listedRoots {
		return root
	}
	return c.dirs[root]
}

// render writes code as files. address gives the URL of a state.
func (l layout) render(c code, address func(state string) string) files {
	written := files{"README.md": "infrastructure\n"}
	var entries []string
	for root, dir := range c.dirs {
		written[dir+"/main.tf"] = mainFile(c.specsOf(root))
		url := address(c.states[root])
		if l == listedRoots {
			entries = append(entries, fmt.Sprintf("  - {name: %s, path: %s, backend-config: %q}", root, dir, "address="+url))
			written[dir+"/backend.tf"] = "terraform {\n  backend \"http\" {}\n}\n"
			continue
		}
		written[dir+"/backend.tf"] = fmt.Sprintf("terraform {\n  backend \"http\" {\n    address = %q\n  }\n}\n", url)
	}
	written[".tfwarden.yml"] = guardSection(c) + section("roots:", entries)
	for file, items := range consentsByFile(c) {
		written[file] += section("allow:", items)
	}
	maps.DeleteFunc(written, func(_, content string) bool { return content == "" })
	return written
}

func mainFile(specs map[string]spec) string {
	const block = "resource \"terraform_data\" %q {\n  input            = %q\n  triggers_replace = %q\n}\n"
	blocks := []string{fmt.Sprintf("variable \"password\" {\n  default   = %q\n  sensitive = true\n}\n", password)}
	for _, name := range slices.Sorted(maps.Keys(specs)) {
		blocks = append(blocks, fmt.Sprintf(block, name, specs[name].input, specs[name].trigger))
	}
	return strings.Join(blocks, "\n")
}

func guardSection(c code) string {
	items := map[string][]string{}
	for entry := range c.rules {
		items[entry.list] = append(items[entry.list], "    - "+addressOf(entry.name))
	}
	lists := section("  protect:", items[protect]) + section("  disposable:", items[disposable])
	if lists == "" {
		return ""
	}
	return "guard:\n" + lists
}

func consentsByFile(c code) map[string][]string {
	items := map[string][]string{}
	for entry := range c.consents {
		items[entry.file] = append(items[entry.file], entry.text)
	}
	return items
}

func section(heading string, items []string) string {
	if len(items) == 0 {
		return ""
	}
	slices.Sort(items)
	return heading + "\n" + strings.Join(slices.Compact(items), "\n") + "\n"
}

func addressOf(name string) string { return "terraform_data." + name }
