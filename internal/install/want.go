package install

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"

	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/terraform"
)

// Want is the versions that will do. The zero value allows any.
type Want struct {
	// Exact is set where only one version will do, so that no list of releases is needed.
	Exact *version.Version
	// Ranked says that only the first choice among all releases will do, whatever is installed.
	Ranked bool

	constraints version.Constraints
	pattern     *regexp.Regexp
	oldest      bool
	pinned      bool // by an input or a version file, not by required_version
	description string
}

func (w Want) String() string {
	if w.description == "" {
		return "any"
	}
	return w.description
}

var (
	exactVersion   = regexp.MustCompile(`^=?\s*v?(\d+\.\d+\.\d+(?:-[0-9A-Za-z.-]+)?)$`)
	partialVersion = regexp.MustCompile(`^v?(\d+(?:\.\d+)?)(?:\.[x*])?$`)
)

// parseWant reads a pin, or where there is none the required versions.
func parseWant(text, source string, required []string) (Want, error) {
	if text = strings.TrimSpace(text); text == "" {
		return fromRequired(required), nil
	}
	var err error
	w := Want{pinned: true}
	switch pattern, hasPattern := strings.CutPrefix(text, "latest:"); {
	case text == "latest":
		w = Want{Ranked: true}
	case text == "latest-allowed" || text == "min-required":
		w = fromRequired(required)
		w.Ranked, w.oldest = w.Exact == nil, text == "min-required"
		if w.oldest && len(w.constraints) == 0 {
			return w, result.Failf(result.ReasonInput, "%s says `min-required`, but the root has no `required_version`. Add one, or name a version", source)
		}
	case hasPattern:
		w.Ranked = true
		w.pattern, err = regexp.Compile(pattern)
	case exactVersion.MatchString(text):
		w.Exact, err = version.NewVersion(exactVersion.FindStringSubmatch(text)[1])
	case partialVersion.MatchString(text):
		w.constraints, err = version.NewConstraint("~> " + partialVersion.FindStringSubmatch(text)[1] + ".0")
	default:
		w.constraints, err = version.NewConstraint(text)
	}
	if err != nil {
		// The text is not shown: a version file can be a link to any file.
		return w, result.Failf(result.ReasonInput,
			"%s holds no version that can be understood. Write one like `1.9.8`, `1.9`, `~> 1.9`, `latest` or `latest:REGEX`", source)
	}
	w.description = prose.Code(text) + " from " + source
	return w, nil
}

// fromRequired passes over a constraint that it cannot read, for the tool to report.
func fromRequired(required []string) Want {
	var (
		w    Want
		used []string
	)
	for _, text := range required {
		constraints, err := version.NewConstraint(text)
		if err != nil || slices.Contains(used, text) {
			continue
		}
		w.constraints, used = append(w.constraints, constraints...), append(used, text)
		w.description = prose.Code(strings.Join(used, ", ")) + " from `required_version`"
	}
	for _, text := range used {
		if m := exactVersion.FindStringSubmatch(strings.TrimSpace(text)); m != nil {
			if v, err := version.NewVersion(m[1]); err == nil && w.constraints.Check(v) {
				w.Exact = v
			}
		}
	}
	return w
}

// Allows reports whether a version is within what is wanted, rank aside.
func (w Want) Allows(v *version.Version) bool {
	switch {
	case w.Exact != nil:
		return v.Equal(w.Exact)
	case w.pattern != nil:
		return w.pattern.MatchString(v.String())
	}
	// The tools hold a pre-release of themselves to required_version as if it were the release.
	return w.constraints.Check(v) || !w.pinned && w.constraints.Check(v.Core())
}

// Pick returns the release to download: a stable one, unless a pin allows only
// pre-releases.
func (c Choice) Pick(releases []*version.Version) (*version.Version, error) {
	fitting := slices.DeleteFunc(slices.Clone(releases), func(v *version.Version) bool {
		return !c.Want.Allows(v) || terraform.Binary{Name: c.Tool, Version: v}.Supported() != nil
	})
	stable := slices.DeleteFunc(slices.Clone(fitting), func(v *version.Version) bool { return v.Prerelease() != "" })
	if len(stable) > 0 || !c.Want.pinned {
		fitting = stable
	}
	switch {
	case len(fitting) == 0:
		return nil, result.Failf(result.ReasonInit,
			"no release of %s that tfwarden can run fits the version wanted: %s. Correct it, or set `tool-version` or `tool`", c.Tool.Title(), c.Want)
	case c.Want.oldest:
		return slices.MinFunc(fitting, (*version.Version).Compare), nil
	}
	return slices.MaxFunc(fitting, (*version.Version).Compare), nil
}
