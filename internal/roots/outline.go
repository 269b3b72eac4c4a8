package roots

import (
	"path"
	"slices"
)

// Outline is the resources that some roots' code declares.
type Outline struct {
	// Addresses have no instance keys. What a module may hold whose code is not here stands as "module.NAME.*".
	Addresses []string
	IsPartial bool // some code is downloaded, or cannot be read
}

// maxOutlined bounds the work on modules that call each other many times over.
const maxOutlined = 100_000

// Outline follows the local modules of the roots in the directories.
func (b Blocks) Outline(dirs []string) Outline {
	var outline Outline
	for _, dir := range dirs {
		b.addToOutline(&outline, "", []string{dir})
		if u := b.tree.Module(dir).Unit; u != nil && u.Source != "" {
			b.addToOutline(&outline, "", []string{u.Source})
		} else if u != nil {
			outline.IsPartial = true
		}
	}
	return outline
}

// addToOutline adds the last of a chain of modules, each of which calls the next.
func (b Blocks) addToOutline(outline *Outline, prefix string, chain []string) {
	dir := chain[len(chain)-1]
	module := b.tree.Module(dir)
	outline.IsPartial = outline.IsPartial || module.Broken
	for _, name := range module.Declared() {
		definitions := module.definitions(name)
		source := sourceOf(definitions)
		called := path.Join(dir, source)
		switch {
		case !definitions[0].IsCall:
			outline.Addresses = append(outline.Addresses, prefix+name)
		case isLocal(source) && !slices.Contains(chain, called) && len(outline.Addresses) < maxOutlined:
			b.addToOutline(outline, prefix+name+".", append(slices.Clip(chain), called))
		default:
			outline.Addresses = append(outline.Addresses, prefix+name+".*")
			outline.IsPartial = true
		}
	}
}
