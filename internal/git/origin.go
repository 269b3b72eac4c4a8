package git

import (
	"context"
	"regexp"
	"strings"
)

// hostedRepository matches the address of a repository on a server, as a URL or as scp spells it.
var hostedRepository = regexp.MustCompile(`^(?:(?:https?|ssh|git)://.+/|[\w.-]+@[\w.-]+:)([^/]+/[^/]+?)(?:\.git)?/?$`)

// Origin returns the owner/name that the repository was cloned from. It is "" for
// one without that remote, and for the clone of a folder.
func (r Repo) Origin(ctx context.Context) string {
	address, _ := r.run(ctx, "config", "--get", "remote.origin.url") // it fails if there is none
	match := hostedRepository.FindStringSubmatch(strings.TrimSpace(address))
	if match == nil {
		return ""
	}
	return match[1]
}
