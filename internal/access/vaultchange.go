package access

import (
	"slices"

	"github.com/tfwarden/tfwarden/internal/result"
)

// vaultChange compares two versions of a policy, path by path.
type vaultChange struct {
	before, after *vaultPolicy
	deepest       int // the most segments that a pattern of either has
	gains         map[vaultPath]vaultGain
	escalations   []vaultEscalation // those that the change opens
}

// vaultGain is what a change does to the paths that a pattern matches, and no narrower one.
type vaultGain struct {
	capabilities, lostConstraints []string
	wasDenied                     bool
}

func newVaultChange(before, after *vaultPolicy) *vaultChange {
	c := &vaultChange{before: before, after: after, gains: map[vaultPath]vaultGain{}}
	for _, pattern := range slices.Concat(before.patterns, after.patterns) {
		segments, _ := pattern.split()
		c.deepest = max(c.deepest, len(segments))
	}
	for _, e := range vaultEscalations {
		if e.isAmong(c.gainAt(e.path).capabilities) {
			c.escalations = append(c.escalations, e)
		}
	}
	return c
}

// paths returns those to report on. Among them is one for each escalation.
func (c *vaultChange) paths() []vaultPath {
	paths := slices.DeleteFunc(c.changedPaths(), c.isCoveredByWiderPattern)
	for _, e := range c.escalations {
		if !slices.ContainsFunc(paths, func(path vaultPath) bool { return c.opens(path, e) }) {
			paths = append(paths, e.path)
		}
	}
	return paths
}

// changedPaths returns those whose rules differ. Only the most specific rule counts, so where one comes or goes, it adds
// the parts that it takes from other patterns, or that fall to them.
func (c *vaultChange) changedPaths() []vaultPath {
	var changed []vaultPath
	for path, now := range c.after.rules {
		old, wasThere := c.before.rules[path]
		if !wasThere || !old.equals(now) {
			changed = append(changed, path)
		}
		if !wasThere && path.isPattern() {
			changed = append(changed, path.sharedParts(c.before.patterns)...)
		}
	}
	for path := range c.before.rules {
		if _, stays := c.after.rules[path]; stays {
			continue
		}
		changed = append(changed, path)
		changed = append(changed, path.sharedParts(c.after.patterns)...)
	}
	slices.Sort(changed)
	return slices.Compact(changed)
}

func (c *vaultChange) gainAt(path vaultPath) vaultGain {
	g, isKnown := c.gains[path]
	if isKnown {
		return g
	}
	for _, sample := range path.samples(c.deepest) {
		old := c.before.rules[c.before.patternFor(sample)]
		now := c.after.rules[c.after.patternFor(sample)]
		g.capabilities = append(g.capabilities, lacking(now.capabilities, old.capabilities)...)
		g.wasDenied = g.wasDenied || old.denies && !now.denies
		if len(now.capabilities) > 0 {
			g.lostConstraints = append(g.lostConstraints, lacking(old.constraints, now.constraints)...)
		}
	}
	c.gains[path] = g
	return g
}

// isCoveredByWiderPattern reports whether a path falls to a wider pattern, whose own line says all that the path gains.
func (c *vaultChange) isCoveredByWiderPattern(path vaultPath) bool {
	gained := c.gainAt(path).capabilities
	samples := path.samples(c.deepest)
	pattern := c.after.patternFor(samples[len(samples)-1]) // only a prefix reaches the deepest
	isChanged := !c.before.rules[pattern].equals(c.after.rules[pattern])
	return len(gained) > 0 && pattern != path && isChanged && len(lacking(gained, c.gainAt(pattern).capabilities)) == 0
}

func (c *vaultChange) levelOf(path vaultPath) result.AccessLevel {
	if slices.ContainsFunc(c.escalations, func(e vaultEscalation) bool { return c.opens(path, e) }) {
		return result.AccessAdmin
	}
	return private
}

// opens reports whether the escalation is among what a path gains.
func (c *vaultChange) opens(path vaultPath, e vaultEscalation) bool {
	return path.matches(e.path) && e.isAmong(c.gainAt(path).capabilities)
}
