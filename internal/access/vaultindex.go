package access

import "strings"

// vaultIndex holds a policy's patterns by their segments, so that a path is not tried against each of them.
// A nil one is empty.
type vaultIndex struct {
	next     map[string]*vaultIndex // by segment, of which + is one
	whole    []vaultPath            // those that end here
	prefixes map[string][]vaultPath // those that end in the next segment, by what stands before the *
}

func newVaultIndex(patterns []vaultPath) *vaultIndex {
	index := &vaultIndex{}
	for _, pattern := range patterns {
		segments, isPrefix := pattern.split()
		if !isPrefix {
			end := index.at(segments)
			end.whole = append(end.whole, pattern)
			continue
		}
		last := len(segments) - 1
		index.at(segments[:last]).addPrefix(segments[last], pattern)
	}
	return index
}

// at returns the index below some segments, and makes it if there is none.
func (x *vaultIndex) at(segments []string) *vaultIndex {
	for _, segment := range segments {
		if x.next == nil {
			x.next = map[string]*vaultIndex{}
		}
		if x.next[segment] == nil {
			x.next[segment] = &vaultIndex{}
		}
		x = x.next[segment]
	}
	return x
}

func (x *vaultIndex) addPrefix(start string, pattern vaultPath) {
	if x.prefixes == nil {
		x.prefixes = map[string][]vaultPath{}
	}
	if start == anySegment {
		start = ""
	}
	x.prefixes[start] = append(x.prefixes[start], pattern)
}

// matching returns the patterns that match a path without wildcards.
func (x *vaultIndex) matching(path vaultPath) []vaultPath {
	return x.appendMatching(nil, strings.Split(string(path), "/"))
}

func (x *vaultIndex) appendMatching(found []vaultPath, segments []string) []vaultPath {
	if x == nil {
		return found
	}
	if len(segments) == 0 {
		return append(found, x.whole...)
	}
	first := segments[0]
	for end := range len(first) + 1 {
		found = append(found, x.prefixes[first[:end]]...)
	}
	found = x.next[first].appendMatching(found, segments[1:])
	return x.next[anySegment].appendMatching(found, segments[1:])
}
