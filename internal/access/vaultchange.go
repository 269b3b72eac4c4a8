package access

import (
	"slices"
	"strings"

	"github.com/tfwarden/tfwarden/internal/result"
)

// vaultChange compares two versions of a policy, path by path.
type vaultChange struct {
	before, after *vaultPolicy
	deepest       int // the most segments that a pattern of either has
	gains         map[vaultPath]vaultGain
	escalated     []vaultPath // those of vaultEscalations that the change opens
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
		isGained := func(capability string) bool { return slices.Contains(c.gainAt(e.path).capabilities, capability) }
		if slices.ContainsFunc(strings.Fields(e.capabilities), isGained) {
			c.escalated = append(c.escalated, e.path)
		}
	}
	return c
}

// paths returns those to report on. Among them is one for each escalation.
func (c *vaultChange) paths() []vaultPath {
	paths := slices.DeleteFunc(c.changedPaths(), c.isToldByPattern)
	for _, escalated := range c.escalated {
		tellsOfIt := func(path vaultPath) bool { return path.matches(escalated) && len(c.gainAt(path).capabilities) > 0 }
		if !slices.ContainsFunc(paths, tellsOfIt) {
			paths = append(paths, escalated)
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

// isToldByPattern reports whether a path falls to a wider pattern, whose own line says all that the path gains.
func (c *vaultChange) isToldByPattern(path vaultPath) bool {
	gained := c.gainAt(path).capabilities
	pattern := c.after.patternFor(path.samples(c.deepest)[0])
	isChanged := !c.before.rules[pattern].equals(c.after.rules[pattern])
	return len(gained) > 0 && pattern != path && isChanged && len(lacking(gained, c.gainAt(pattern).capabilities)) == 0
}

func (c *vaultChange) levelOf(path vaultPath) result.AccessLevel {
	if slices.ContainsFunc(c.escalated, path.matches) {
		return result.AccessAdmin
	}
	return private
}
