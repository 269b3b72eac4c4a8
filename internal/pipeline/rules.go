package pipeline

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"

	"github.com/tfwarden/tfwarden/internal/config"
	"github.com/tfwarden/tfwarden/internal/guard"
	"github.com/tfwarden/tfwarden/internal/policy"
	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/roots"
)

// configNames are the files to look for. Only one that is named must exist.
func (s *session) configNames() []string {
	if s.Config == config.Names[0] {
		return config.Names
	}
	return []string{s.Config}
}

// loadConfig reads the checkout's config.
func (s *session) loadConfig() error {
	s.config, s.configName = &config.Config{}, s.Config
	found := false
	for _, name := range s.configNames() {
		data, err := readAtMost(s.abs(name), config.MaxBytes)
		switch {
		case errors.Is(err, fs.ErrNotExist) && len(s.configNames()) > 1:
			continue
		case err != nil:
			return fmt.Errorf("read %s: %w. Check `config`", prose.Code(name), cause(err))
		case found:
			return fmt.Errorf("both %s and %s exist. Keep one", prose.Code(s.configName), prose.Code(name))
		}
		parsed, err := config.Parse(data)
		if err != nil {
			return fmt.Errorf("read %s: %w", prose.Code(name), err)
		}
		s.config, s.configName, found = parsed, name, true
	}
	for _, pattern := range s.config.Mask {
		s.secrets.AddPatterns(pattern.Regexp)
	}
	return nil
}

// readAtMost reads one byte more than the limit, so that the caller can tell.
func readAtMost(path string, limit int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, limit+1))
}

// configAt reads the config as it is in a base.
func (s *session) configAt(ctx context.Context, b base) (*config.Config, guard.Basis, error) {
	switch {
	case !b.exists:
		return nil, guard.NoBase, nil
	case b.commit == "":
		return nil, guard.OwnConfig, nil
	}
	for _, name := range s.configNames() {
		data, found, err := s.baseFile(ctx, b, name)
		if err != nil {
			return nil, guard.NoBase, err
		} else if !found {
			continue
		}
		if parsed, err := config.Parse(data); err == nil {
			return parsed, guard.Base, nil
		}
		return nil, guard.BrokenBase, nil
	}
	return &config.Config{}, guard.Base, nil
}

// judgingConfig returns the config whose rules judge the change, with every
// allow entry that the change did not add.
func (s *session) judgingConfig(ctx context.Context) (*config.Config, guard.Basis, error) {
	b, err := s.base()
	// Events such as workflow_run have no base either, but may have checked out anything.
	if w := s.Workflow; err == nil && !b.exists && w.DefaultBranch != "" && w.Event != "schedule" && w.Event != "workflow_dispatch" {
		b, err = s.tipOf(ctx, w.DefaultBranch)
	}
	if err != nil {
		return nil, guard.NoBase, err
	}
	tip, basis, err := s.configAt(ctx, b)
	if basis != guard.Base || len(guard.RulesFor(s.config, tip, basis).Fresh) == 0 {
		return tip, basis, err
	}
	// An entry that the base has since tidied away is still not this change's own.
	fork, err := s.forkPoint(ctx, b)
	if err != nil || fork.commit == b.commit {
		return tip, basis, err
	}
	older, _, err := s.configAt(ctx, fork)
	if older != nil {
		tip.Allow = append(tip.Allow, older.Allow...)
	}
	return tip, basis, err
}

func (s *session) findRules(ctx context.Context) (guard.Rules, error) {
	base, basis, err := s.judgingConfig(ctx)
	if err != nil {
		return guard.Rules{}, fmt.Errorf("the verdict needs the base's %s, which cannot be read: %w. "+
			"Give the job `contents: read`, or check out with `fetch-depth: 0`, and run again", prose.Code(s.configName), err)
	}
	return guard.RulesFor(s.config, base, basis), nil
}

func (s *session) loadPolicy(ctx context.Context) (err error) {
	if len(s.Policy) > 0 {
		s.policy, err = policy.Load(ctx, policy.Source{Dir: s.Dir, Paths: s.Policy, Data: s.PolicyData, Namespaces: s.PolicyScopes})
	}
	return err
}

// noteRuleEdits tells the reviewer when a pull request edits what judges it and
// those after it. It is only a warning, so it does without what it cannot read.
func (s *session) noteRuleEdits() {
	if s.number() == 0 && s.Base == "" {
		return
	}
	changed, _ := s.changes()
	configs := s.relativeAll(s.configNames())
	edited := slices.DeleteFunc(slices.Clone(changed.Paths), func(file string) bool {
		return !slices.Contains(configs, file) && (s.policy == nil || !roots.IsPolicy(file, changed.Policies))
	})
	if len(edited) > 0 {
		s.warn("this change edits what guards it: %s. Review that with care", prose.Codes(edited, 10))
	}
}

func (s *session) policyPaths() []string { return s.relativeAll(slices.Concat(s.Policy, s.PolicyData)) }
