package pipeline

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/go-version"

	"github.com/tfwarden/tfwarden/internal/install"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/terraform"
)

// toolchain is what the roots of one run share in finding their tools.
type toolchain struct {
	inspected memo[string, terraform.Binary] // by path
	releases  memo[terraform.Name, []*version.Version]
	installed memo[string, foundTool] // by tool and version
}

type foundTool struct {
	terraform.Binary
	origin string // for the log
}

// findTool returns the binary for the root, and logs why it is that one.
func (j *job) findTool(ctx context.Context) (terraform.Binary, error) {
	evidence, err := j.toolEvidence()
	if err != nil {
		return terraform.Binary{}, err
	}
	var first terraform.Binary // the one that decided the tool, if any did
	switch {
	case j.ToolPath != "":
		first, err = j.givenTool(ctx)
		evidence.Given = first.Name
	case !evidence.NamesTool():
		paths := slices.Concat(terraform.OnPath(terraform.Terraform, j.Environ), terraform.OnPath(terraform.Tofu, j.Environ))
		first, err = j.firstTool(ctx, paths, func(terraform.Binary) bool { return true })
		evidence.OnPath = first.Name
	}
	if err != nil {
		return terraform.Binary{}, err
	}
	choice, err := install.Choose(evidence)
	if err != nil {
		return terraform.Binary{}, err
	}
	found := foundTool{first, "from `tool-path`"}
	if j.ToolPath != "" {
		err = choice.Accept(first)
	} else {
		found, err = j.provideTool(ctx, choice, first)
	}
	if err != nil {
		return terraform.Binary{}, err
	}
	j.log(j.secrets.Scrub(fmt.Sprintf("Using %s %s (%s)", found.Binary, found.origin, choice.Why())))
	return found.Binary, nil
}

func (j *job) toolEvidence() (install.Evidence, error) {
	e := install.Evidence{Tool: j.Tool, Version: j.ToolVersion, TofuFiles: j.module.Tofu, Lock: j.committedLock}
	for _, dir := range j.tree.Closure(j.root.Path) {
		e.Required = append(e.Required, j.tree.Module(dir).RequiredVersions...)
	}
	pins, err := install.FindPins(j.dir(), j.Workflow.Workspace)
	if err != nil {
		return e, fmt.Errorf("read a version file: %w. Check its permissions", err)
	}
	for _, pin := range pins {
		pin.File = j.inWorkspace(pin.File)
		e.Pins = append(e.Pins, pin)
	}
	return e, nil
}

func (j *job) givenTool(ctx context.Context) (terraform.Binary, error) {
	path, err := terraform.Unwrap(j.abs(j.ToolPath))
	if err != nil {
		return terraform.Binary{}, err
	}
	return j.inspectTool(ctx, path)
}

func (j *job) inspectTool(ctx context.Context, path string) (terraform.Binary, error) {
	return j.tools.inspected.get(path, func() (terraform.Binary, error) { return terraform.Inspect(ctx, path, j.Environ) })
}

// firstTool returns the first program that fits, or the zero Binary. One that
// does not run, such as a version manager's shim with nothing behind it, does not fit.
func (j *job) firstTool(ctx context.Context, paths []string, fits func(terraform.Binary) bool) (terraform.Binary, error) {
	for _, path := range paths {
		path, err := terraform.Unwrap(path)
		if err != nil {
			return terraform.Binary{}, err
		}
		if b, err := j.inspectTool(ctx, path); err == nil && fits(b) {
			return b, nil
		}
	}
	return terraform.Binary{}, ctx.Err()
}

// provideTool takes the chosen tool from PATH, or else from the cache or its source.
func (j *job) provideTool(ctx context.Context, choice install.Choice, first terraform.Binary) (found foundTool, err error) {
	if choice.Want.Ranked {
		if choice.Want.Exact, err = j.pickRelease(ctx, choice); err != nil {
			return found, err
		}
	}
	paths := terraform.OnPath(choice.Tool, j.Environ)
	if first.Path != "" { // it may go by the other tool's name
		paths = slices.Insert(paths, 0, first.Path)
	}
	b, err := j.firstTool(ctx, paths, func(b terraform.Binary) bool { return b.Name == choice.Tool && choice.Want.Allows(b.Version) })
	if err != nil || b.Path != "" {
		return foundTool{b, "from PATH"}, err
	}
	release, err := j.pickRelease(ctx, choice)
	if err != nil {
		return found, err
	}
	found, err = j.tools.installed.get(string(choice.Tool)+release.String(), func() (foundTool, error) {
		return j.installRelease(ctx, choice.Tool, release)
	})
	if err != nil {
		return found, result.Failf(result.ReasonOf(err, result.ReasonInit), "%v (%s)", err, choice.Why())
	}
	return found, nil
}

func (j *job) pickRelease(ctx context.Context, choice install.Choice) (*version.Version, error) {
	if choice.Want.Exact != nil {
		return choice.Want.Exact, nil
	}
	releases, err := j.tools.releases.get(choice.Tool, func() ([]*version.Version, error) {
		source, err := j.toolSource()
		if err != nil {
			return nil, err
		}
		return source.Releases(ctx, choice.Tool)
	})
	if err != nil {
		return nil, err
	}
	return choice.Pick(releases)
}

func (j *job) installRelease(ctx context.Context, name terraform.Name, release *version.Version) (foundTool, error) {
	source, err := j.toolSource()
	if err != nil {
		return foundTool{}, err
	}
	b, downloaded, err := source.Install(ctx, j.abs(filepath.Join(j.cacheDir(), "tools")), name, release)
	if downloaded {
		return foundTool{b, "downloaded from " + source.Site(name)}, err
	}
	return foundTool{b, "from the cache"}, err
}

func (j *job) toolSource() (*install.Source, error) {
	key := j.variable("TFWARDEN_MIRROR_KEY")
	if j.ToolMirror != "" && key != "" && !strings.Contains(key, "-----BEGIN") {
		content, err := os.ReadFile(j.abs(key))
		if err != nil || len(content) == 0 {
			return nil, result.Failf(result.ReasonInput, "`TFWARDEN_MIRROR_KEY` is neither an armored public key nor a file that holds one. Check its path")
		}
		key = string(content)
	}
	return install.NewSource(j.ToolMirror, strings.TrimSpace(key), j.Environ)
}
