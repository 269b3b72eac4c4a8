package terragrunt

import (
	"context"
	"errors"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/tfwarden/tfwarden/internal/env"
	"github.com/tfwarden/tfwarden/internal/result"
)

// marker tells the call that we asked for from those that Terragrunt makes for dependencies.
// It is a real flag, since a hook may pass on the arguments that it finds.
const marker = "-input=False"

// overridden are the settings of Terragrunt's that would make it run other units, or go around the shim or the unit's cache.
var overridden = []string{
	"TG_ALL", "TG_GRAPH", "TG_FILTER", "TG_FILTER_AFFECTED", "TG_CONFIG", "TG_WORKING_DIR", "TG_DOWNLOAD_DIR", "TG_PROVIDER_CACHE",
	"TG_LOG_CUSTOM_FORMAT", "TG_LOG_DISABLE", "TG_NO_AUTO_INIT",
	"TERRAGRUNT_CONFIG", "TERRAGRUNT_WORKING_DIR", "TERRAGRUNT_DOWNLOAD", "TERRAGRUNT_PROVIDER_CACHE", "TERRAGRUNT_TFPATH",
}

var fixedSettings = []string{
	"TG_NON_INTERACTIVE=true", "TG_NO_COLOR=true", "TG_NO_TIPS=true", "TG_LOG_FORMAT=json", "TG_LOG_LEVEL=info",
	"TG_NO_DEPENDENCY_FETCH_OUTPUT_FROM_STATE=true", "CHECKPOINT_DISABLE=1",
}

// session is one start of Terragrunt, for one command of the tool's.
type session struct {
	runner *Runner
	reason result.Reason
	args   []string
	// work does the command, once the Runner's tool is in place. Without it Terragrunt is stopped at that point.
	work func(call) error

	stop                func()
	ended               chan struct{} // closed when Terragrunt has
	releaseDependencies func()
	printed             transcript
	ranHooks            bool

	mu      sync.Mutex
	reached bool
	toolErr error
}

func (s *session) run(ctx context.Context) error {
	r := s.runner
	release, releaseDependencies := r.config.Caches.hold(r.settings.Dir, r.config.Needs)
	defer release()
	s.releaseDependencies = releaseDependencies
	r.outputs.forget()

	running, stop := context.WithCancel(ctx)
	defer stop()
	s.stop = stop
	s.ended = make(chan struct{})
	shims, err := listen(r.config.Temp, func(c call) reply { return s.answer(ctx, c) })
	if err != nil {
		return result.Failf(s.reason, "prepare to run Terragrunt: %v. Check that `TMPDIR` can hold links and sockets.", err)
	}
	exitErr := s.command(running, shims).Run()
	close(s.ended)
	shims.close()
	logged := s.printed.read(r.settings.Dir)
	s.ranHooks = logged.hooks != ""
	r.sawMocks = logged.sawMocks
	if s.knowsSecrets() {
		r.Hooks.add(logged.hooks)
	}
	return s.outcome(ctx, logged, exitErr)
}

// knowsSecrets reports whether those that the hooks were given have been learnt. That happens only when a command reaches the shim.
func (s *session) knowsSecrets() bool {
	u := s.runner.config.Unit
	sharesEnvironment := !u.SetsEnvironment && !u.HidesBlocks
	return s.reached || s.runner.tool != nil && sharesEnvironment
}

func (s *session) command(ctx context.Context, shims *listener) *exec.Cmd {
	r := s.runner
	cmd := exec.CommandContext(ctx, r.config.Program, slices.Concat([]string{"run", "--", s.args[0], marker}, s.args[1:])...)
	cmd.Dir = r.settings.Dir
	cmd.Env = slices.DeleteFunc(env.With(r.settings.Environ, slices.Concat(r.addedEnv, fixedSettings, shims.environ())...), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(overridden, name)
	})
	cmd.Stdout = &s.printed
	cmd.Stderr = &s.printed
	// The tool is our own child and outside this group, so it gets one interrupt and all the time that it needs.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, s.stopSignal()) }
	cmd.WaitDelay = 5 * time.Second
	if r.settings.Trace != nil {
		r.settings.Trace(cmd.String())
	}
	return cmd
}

// stopSignal lets a hook clean up, but gives Terragrunt no chance to start one for a command that never ran.
func (s *session) stopSignal() syscall.Signal {
	if s.work == nil {
		return syscall.SIGKILL
	}
	return syscall.SIGINT
}

func (s *session) answer(ctx context.Context, c call) reply {
	r := s.runner
	asItIs := reply{Become: r.binary.Path}
	switch {
	case len(c.Args) == 0 || env.Get(c.Environ, "TG_CTX_HOOK_NAME") != "":
		return asItIs
	case c.Args[0] == s.args[0] && slices.Contains(c.Args, marker):
		return s.answerOwn(c)
	case c.Args[0] == "init" && r.isOwnInit(c):
		return s.serve(func() error { return r.initAgain(ctx, c) })
	case c.Args[0] == "output" && slices.Equal(slices.DeleteFunc(slices.Clone(c.Args), isCosmetic), []string{"output", "-json"}):
		return r.outputs.answer(ctx, c)
	}
	return asItIs
}

func isCosmetic(arg string) bool { return arg == "-no-color" }

func (s *session) answerOwn(c call) reply {
	s.releaseDependencies()
	answer := s.serve(func() error {
		if s.reached { // what ran once, and passed, is not repeated
			return nil
		}
		s.reached = true
		if err := s.runner.useTool(c); err != nil || s.work == nil {
			return err
		}
		return s.work(c)
	})
	if s.work == nil {
		s.stop()
		<-s.ended
	}
	return answer
}

// serve does nothing after a failure, whatever Terragrunt's errors block says of retrying or ignoring it.
func (s *session) serve(work func() error) reply {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.toolErr == nil {
		s.toolErr = s.runner.config.Recover(work)
	}
	if s.toolErr != nil {
		return reply{Status: 1}
	}
	return reply{}
}

func (s *session) outcome(ctx context.Context, logged report, exitErr error) error {
	r := s.runner
	command := s.args[0]
	switch {
	case s.toolErr != nil:
		return s.toolErr
	case s.reached && (s.work == nil || succeeded(exitErr)):
		return nil
	case ctx.Err() != nil:
		return result.Failf(result.ReasonCancelled, "The run was cancelled during `terragrunt %s`.", command)
	case exitErr == nil:
		return result.Failf(s.reason, "Terragrunt did not start `%s`, as happens to a unit with an `exclude` or an `engine` block. "+
			"To leave the unit out, add it to `discover.exclude`.", command)
	}
	for _, d := range logged.diagnostics(exitErr, s.knowsSecrets()) {
		d.Detail = strings.ReplaceAll(d.Detail, r.config.Abs(".")+"/", "")
		r.diagnostics = append(r.diagnostics, d)
	}
	if s.reached {
		return result.Failf(s.reason, "`%s` succeeded, but Terragrunt failed after it. Fix the errors below and run again.", command)
	}
	return result.Failf(s.reason, "Terragrunt failed before it started `%s`. %s", command, logged.remedy())
}

// succeeded allows for a hook that leaves a process behind, such as a tunnel, with Terragrunt's output still open.
func succeeded(exitErr error) bool { return exitErr == nil || errors.Is(exitErr, exec.ErrWaitDelay) }
