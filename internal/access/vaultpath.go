package access

import (
	"cmp"
	"slices"
	"strings"
)

// vaultPath is a pattern in a Vault policy. A + is any one segment, and a * at the end is whatever follows.
type vaultPath string

const (
	anySegment = "+"
	// unnamed is a segment that no policy names.
	unnamed = "\x00"
	// anyEnd ends a segment of which only the start is given. No policy can say that, but two patterns can share just that.
	anyEnd = "\x01"
)

var vaultSpelling = strings.NewReplacer(anyEnd, "+", unnamed, "*")

// String spells the path for a report.
func (p vaultPath) String() string { return vaultSpelling.Replace(string(p)) }

func (p vaultPath) split() (segments []string, isPrefix bool) {
	text, isPrefix := strings.CutSuffix(string(p), "*")
	return strings.Split(text, "/"), isPrefix
}

func (p vaultPath) isPattern() bool { return p.firstWildcard() < len(p) }

// firstWildcard is the path's length if it has none.
func (p vaultPath) firstWildcard() int {
	if p.anySegments() > 0 || strings.Contains(string(p), "/+") { // Vault ranks a segment such as +49 as a wildcard
		return strings.IndexByte(string(p), '+')
	}
	return len(strings.TrimSuffix(string(p), "*"))
}

// anySegments counts the segments that are a +. In a name such as c++ it is no wildcard.
func (p vaultPath) anySegments() int {
	count := 0
	for segment := range strings.SplitSeq(strings.TrimSuffix(string(p), "*"), "/") {
		if segment == anySegment {
			count++
		}
	}
	return count
}

// matches takes a path without wildcards.
func (p vaultPath) matches(path vaultPath) bool {
	segments, isPrefix := p.split()
	given, _ := path.split()
	if len(given) < len(segments) || len(given) > len(segments) && !isPrefix {
		return false
	}
	for i, segment := range segments {
		start, isOpen := strings.CutSuffix(segment, anyEnd)
		isStart := isOpen || isPrefix && i == len(segments)-1
		fits := segment == anySegment || segment == given[i] || isStart && strings.HasPrefix(given[i], start)
		if !fits {
			return false
		}
	}
	return true
}

// within returns the pattern of the paths that two of a policy's patterns both match.
func (p vaultPath) within(other vaultPath) (both vaultPath, isShared bool) {
	if common := min(p.firstWildcard(), other.firstWildcard()); p[:common] != other[:common] {
		return "", false
	}
	short, shortIsPrefix := p.split()
	long, longIsPrefix := other.split()
	last := len(short) - 1
	if len(short) > len(long) || len(short) == len(long) && longIsPrefix && (!shortIsPrefix || len(short[last]) > len(long[last])) {
		return other.within(p)
	}
	if !shortIsPrefix && len(short) < len(long) {
		return "", false
	}
	for i, segment := range short {
		isStart := shortIsPrefix && i == last
		switch {
		case segment == anySegment, segment == long[i], isStart && strings.HasPrefix(long[i], segment):
		case long[i] == anySegment && isStart:
			long[i] = segment + anyEnd
		case long[i] == anySegment:
			long[i] = segment
		default:
			return "", false
		}
	}
	both = vaultPath(strings.Join(long, "/"))
	if longIsPrefix {
		both += "*"
	}
	return both, true
}

// sharedParts returns the part that p shares with each of the patterns that has one.
func (p vaultPath) sharedParts(patterns []vaultPath) []vaultPath {
	var parts []vaultPath
	for _, pattern := range patterns {
		if both, isShared := p.within(pattern); isShared {
			parts = append(parts, both)
		}
	}
	return parts
}

// samples returns paths that p matches, and that no narrower pattern does. deepest is the most segments that any pattern has.
func (p vaultPath) samples(deepest int) []vaultPath {
	segments, isPrefix := p.split()
	for i, segment := range segments {
		if segment == anySegment {
			segments[i] = unnamed
		} else {
			segments[i] = strings.Replace(segment, anyEnd, unnamed, 1)
		}
	}
	start := vaultPath(strings.Join(segments, "/"))
	if !isPrefix {
		return []vaultPath{start}
	}
	samples := make([]vaultPath, max(deepest+1-len(segments), 0)+1)
	for depth := range samples { // another pattern may hold for one depth only
		samples[depth] = start + vaultPath(strings.Repeat(unnamed+"/", depth)) + unnamed
	}
	return samples
}

// byPriority puts first the pattern that Vault goes by where both match.
func byPriority(a, b vaultPath) int {
	stars := func(p vaultPath) int { return len(p) - len(strings.TrimSuffix(string(p), "*")) }
	return cmp.Or(b.firstWildcard()-a.firstWildcard(), stars(a)-stars(b), a.anySegments()-b.anySegments(), len(b)-len(a), cmp.Compare(b, a))
}

// vaultRule is what a policy says of a path.
type vaultRule struct {
	capabilities []string // none if it denies
	denies       bool
	constraints  []string // the names of those that it has
}

func (r vaultRule) equals(other vaultRule) bool {
	return r.denies == other.denies && slices.Equal(r.capabilities, other.capabilities) && slices.Equal(r.constraints, other.constraints)
}

// patternFor returns the key of the one rule that holds for a path, or else the path.
func (p *vaultPolicy) patternFor(path vaultPath) vaultPath {
	if _, isExact := p.rules[path]; isExact {
		return path
	}
	matching := p.index.matching(path)
	if len(matching) == 0 {
		return path
	}
	return slices.MinFunc(matching, byPriority)
}
