package preview

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tfwarden/tfwarden/internal/hclfile"
)

const (
	overrideFile = "zzz_tfwarden_preview_override.tf" // the last of them counts
	localsFile   = "tfwarden_preview.tf"
)

// changedFiles returns, by path, each file that the view has in another version than the checkout, or alone.
func changedFiles(root Root, feeds []Feed, top string) (map[string][]byte, error) {
	modules := map[string]*module{}
	originals := map[string][]byte{}
	for _, name := range root.Files {
		dir, err := filepath.EvalSymlinks(filepath.Dir(name))
		if err != nil {
			return nil, err
		}
		name = filepath.Join(dir, filepath.Base(name))
		if originals[name] != nil { // its module is called through a link too
			continue
		}
		originals[name], err = os.ReadFile(name)
		if err != nil {
			return nil, err
		}
		modules[dir] = cmp.Or(modules[dir], &module{})
		modules[dir].sources = append(modules[dir].sources, sourceFile{Name: name, Text: originals[name]}.withRealPaths(top))
	}
	for _, ofBlock := range byBlock(feeds) {
		dir, err := filepath.EvalSymlinks(ofBlock[0].Dir)
		if err != nil {
			return nil, err
		}
		modules[dir].feed(ofBlock)
	}
	changed := map[string][]byte{}
	for dir, m := range modules {
		for _, source := range m.files(dir) {
			if !bytes.Equal(source.Text, originals[source.Name]) {
				changed[source.Name] = source.Text
			}
		}
	}
	return changed, nil
}

// byBlock puts together the feeds for the instances of one block, each once.
func byBlock(feeds []Feed) [][]Feed {
	var groups [][]Feed
	for _, feed := range feeds {
		at := slices.IndexFunc(groups, func(group []Feed) bool { return group[0].Dir == feed.Dir && group[0].Name == feed.Name })
		switch {
		case at < 0:
			groups = append(groups, []Feed{feed})
		case !slices.ContainsFunc(groups[at], func(other Feed) bool { return other.Key == feed.Key }):
			groups[at] = append(groups[at], feed)
		}
	}
	return groups
}

// module is the configuration of one directory, as it is rewritten.
type module struct {
	sources           []sourceFile
	overrides, locals []string
}

func (m *module) files(dir string) []sourceFile {
	return append(slices.Clip(m.sources),
		sourceFile{Name: filepath.Join(dir, overrideFile), Text: []byte(strings.Join(m.overrides, ""))},
		sourceFile{Name: filepath.Join(dir, localsFile), Text: []byte(strings.Join(m.locals, ""))})
}

// feed points a block at the states of its feeds. A state cannot hold what is unknown, and anything unknown in the block's own
// arguments would make every output so. Those outputs are added in a local value, to which the references are turned.
func (m *module) feed(feeds []Feed) {
	name := feeds[0].Name
	arguments := map[string]string{}
	for _, source := range m.sources {
		maps.Copy(arguments, source.arguments(name))
	}
	m.overrides = append(m.overrides, override(feeds, arguments))
	hasUnknown := slices.ContainsFunc(feeds, func(feed Feed) bool { return len(unknownOutputs(feed)) > 0 })
	if !hasUnknown {
		return
	}
	block := "data.terraform_remote_state." + name
	local := localFor(name)
	m.locals = append(m.locals, fmt.Sprintf("locals {\n%s = %s\n}\n", local, withUnknown(block, feeds, arguments)))
	for i, source := range m.sources {
		m.sources[i] = source.redirect(block, "local."+local)
	}
}

func override(feeds []Feed, arguments map[string]string) string {
	set := func(argument string, text func(Feed) string) string {
		return argument + " = " + forInstance(feeds, "each.key", text, cmp.Or(arguments[argument], "null")) + "\n"
	}
	return `data "terraform_remote_state" ` + hclfile.Quote(feeds[0].Name) + " {\n" +
		set("backend", func(Feed) string { return `"local"` }) +
		set("workspace", func(Feed) string { return `"default"` }) +
		set("config", func(feed Feed) string { return "{ path = " + hclfile.Quote(feed.state) + " }" }) +
		"}\n"
}

// forInstance spells the text of the feed whose key an expression gives, and for any other instance the fallback.
func forInstance(feeds []Feed, key string, text func(Feed) string, fallback string) string {
	if !feeds[0].HasKey {
		return text(feeds[0])
	}
	var choices, positions []string
	for i, feed := range feeds {
		choices = append(choices, text(feed))
		positions = append(positions, fmt.Sprintf("%s = %d", hclfile.Quote(feed.Key), i))
	}
	// A tuple lets its elements differ in type, and lookup, unlike try, is known beside what is not.
	return fmt.Sprintf("[%s, %s][lookup(%s, %s, %d)]", strings.Join(choices, ", "), fallback, object(positions), key, len(feeds))
}

func withUnknown(block string, feeds []Feed, arguments map[string]string) string {
	added := forInstance(feeds, "key", func(feed Feed) string { return object(unknownOutputs(feed)) }, "{}")
	merged := func(state string) string {
		return fmt.Sprintf("merge(%[1]s, { outputs = merge(%[1]s.outputs, %[2]s) })", state, added)
	}
	switch {
	case arguments["for_each"] != "":
		return fmt.Sprintf("{ for key, state in %s : key => %s }", block, merged("state"))
	case arguments["count"] != "":
		return fmt.Sprintf("[for state in %s : %s]", block, merged("state"))
	}
	return merged(block)
}

func unknownOutputs(feed Feed) []string {
	var members []string
	for _, name := range slices.Sorted(maps.Keys(feed.Outputs)) {
		if output := feed.Outputs[name]; output.Partial != nil {
			members = append(members, hclfile.Quote(name)+" = "+typedExpression(output.Partial, typeFrom(output.FormerType)))
		}
	}
	return members
}
