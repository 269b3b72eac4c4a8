package terraform

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/tfwarden/tfwarden/internal/result"
)

// LockState is what is known of a state's lock.
type LockState int

// Only a lock that is LockHeld can be told from the next one on the same state.
const (
	LockUnknown       LockState = iota // the backend did not say, as when the credentials may not lock
	LockFree                           // nobody holds it
	LockHeld                           // it is held, and has an ID
	LockHeldNameless                   // it is held, and the backend gave no ID
	LockHeldByProcess                  // it is held by a live process, and ends with it
	LockHeldInService                  // it is a workspace's lock in HCP Terraform or its like
)

// LockStatus is a state's lock at one moment.
type LockStatus struct {
	State  LockState
	Holder result.Lock // as far as the backend tells
}

const lockError = "Error acquiring the state lock"

// LockOf reads the tool's complaint about a lock, for a type of backend.
func LockOf(diagnostics []result.Diagnostic, backend string) LockStatus {
	i := slices.IndexFunc(diagnostics, func(d result.Diagnostic) bool { return d.Error && strings.HasPrefix(d.Summary, lockError) })
	if i < 0 {
		return LockStatus{}
	}
	cause, info, hasInfo := strings.Cut(diagnostics[i].Detail, "Lock Info:")
	cause = strings.ToLower(strings.Join(strings.Fields(cause), " "))
	// In these cases the tool describes the lock that it wanted, not the one in its way.
	infoIsOwn := backend == "pg" || isService(backend) || strings.Contains(cause, "already locked, failed to")
	var holder result.Lock
	if !infoIsOwn {
		holder = parseLockInfo(info)
	}
	isHeld := strings.Contains(cause, "already locked") || hasInfo && !infoIsOwn
	switch {
	case !isHeld:
		return LockStatus{}
	case backend == "local" || backend == "pg":
		return LockStatus{State: LockHeldByProcess, Holder: holder}
	case isService(backend):
		return LockStatus{State: LockHeldInService}
	case holder.ID == "":
		return LockStatus{State: LockHeldNameless}
	}
	return LockStatus{State: LockHeld, Holder: holder}
}

var lockAdvice = regexp.MustCompile(`(?s)\s+\w+ acquires a state lock to protect.*`)

// dropLockAdvice removes the tool's closing words, which recommend a flag that is not the user's to give.
func dropLockAdvice(diagnostics []result.Diagnostic) {
	for i := range diagnostics {
		diagnostics[i].Detail = lockAdvice.ReplaceAllString(diagnostics[i].Detail, "")
	}
}

func isService(backend string) bool { return backend == "cloud" || backend == "remote" }

// lockID admits what is safe to print as an input and to pass as an argument.
var lockID = regexp.MustCompile(`^\w[\w.:/-]{0,127}$`)

// parseLockInfo gives nothing for a lock without a usable ID.
func parseLockInfo(info string) result.Lock {
	id := lockField(info, "ID")
	if !lockID.MatchString(id) {
		return result.Lock{}
	}
	return result.Lock{
		ID:        id,
		Who:       lockField(info, "Who"),
		Operation: strings.ToLower(strings.TrimPrefix(lockField(info, "Operation"), "OperationType")),
		Created:   parseLockTime(lockField(info, "Created")),
	}
}

// lockField takes the first line of that name, since the holder's own text may have more.
func lockField(info, name string) string {
	for line := range strings.Lines(info) {
		if text, ok := strings.CutPrefix(strings.TrimSpace(line), name+":"); ok {
			return strings.TrimSpace(text)
		}
	}
	return ""
}

// parseLockTime reads how Go prints a time, but for the zone's name, which may be anything.
func parseLockTime(text string) time.Time {
	words := strings.Fields(text)
	created, err := time.Parse("2006-01-02 15:04:05 -0700", strings.Join(words[:min(3, len(words))], " "))
	if err != nil {
		return time.Time{}
	}
	return created.UTC()
}
