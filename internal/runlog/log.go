// Package runlog is how a run speaks while it works: the lines of its log, and
// the warnings and the failure that belong to no single root. Both scrub what
// they are given.
package runlog

import (
	"fmt"
	"runtime/debug"
	"strings"
	"sync"

	"github.com/tfwarden/tfwarden/internal/actions"
	"github.com/tfwarden/tfwarden/internal/prose"
	"github.com/tfwarden/tfwarden/internal/report"
	"github.com/tfwarden/tfwarden/internal/result"
	"github.com/tfwarden/tfwarden/internal/secret"
)

// Log is the log of a run, or of one of its roots. It is safe for concurrent use.
type Log struct {
	out     *actions.Log
	secrets *secret.Set
	debug   bool
	root    string // "" for the run's

	mu   sync.Mutex
	held *strings.Builder // nil if lines go straight out
}

// New returns a run's log. With debug it also takes the lines of Debugf.
func New(out *actions.Log, secrets *secret.Set, debug bool) *Log {
	return &Log{out: out, secrets: secrets, debug: debug}
}

// ForRoot returns the log of a root. With hold, its
// lines wait for Flush, so that roots which run side by side do not interleave.
func (l *Log) ForRoot(name string, hold bool) *Log {
	log := &Log{out: l.out, secrets: l.secrets, debug: l.debug, root: name}
	if hold {
		log.held = &strings.Builder{}
	}
	return log
}

// Print logs a text, scrubbed.
func (l *Log) Print(text string) { l.write(l.secrets.Scrub(text)) }

// Announce logs the start of some work on a root or a directory. A name is never a secret.
func (l *Log) Announce(work, name string) { l.write(work + " " + prose.Code(name)) }

// Heartbeat shows at once that a root is still at work. The line must hold
// nothing but addresses, since secrets may be learnt at that very moment.
func (l *Log) Heartbeat(line string) { l.out.Print(report.Plain(l.root + ": " + line)) }

// Debugf logs a decision, a command or a request, scrubbed and at once.
func (l *Log) Debugf(format string, args ...any) {
	if !l.debug {
		return
	}
	line := l.secrets.Scrub(fmt.Sprintf(format, args...))
	if l.root != "" {
		line = l.root + ": " + line
	}
	l.out.Debug(report.Plain(line))
}

// Flush writes the lines that were held, folded under the title.
func (l *Log) Flush(title string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.held != nil && l.held.Len() > 0 {
		l.out.Group(title, l.held.String())
		l.held.Reset()
	}
}

// Recover runs work. It logs the stack of a panic and returns an error in its
// place, so that the run still writes its outputs and reports its other roots.
func (l *Log) Recover(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			l.Print(fmt.Sprintf("panic: %v\n%s", cause, debug.Stack()))
			err = result.Failf(result.ReasonPlan, "tfwarden has a fault: %v. Please report it.", cause)
		}
	}()
	return work()
}

func (l *Log) write(text string) {
	text = strings.TrimSuffix(report.Plain(text), "\n") + "\n"
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.held != nil {
		l.held.WriteString(text)
	} else {
		l.out.Print(text)
	}
}
