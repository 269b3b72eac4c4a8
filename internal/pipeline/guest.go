package pipeline

import (
	"slices"

	"github.com/tfwarden/tfwarden/internal/container"
	"github.com/tfwarden/tfwarden/internal/gitauth"
	"github.com/tfwarden/tfwarden/internal/report"
)

// enterWorkspace notices a run as root in the runner's workspace. The function
// that it returns hands over the run's files, which the runner could otherwise
// not remove before its next job.
func (s *session) enterWorkspace() (leave func()) {
	if s.Workflow.Active {
		s.guest = container.Enter(s.Workflow.Workspace, s.variable("HOME"), s.Workflow.Temp)
	}
	return func() {
		if s.guest == nil {
			return
		}
		if err := s.guest.Leave(); err != nil {
			s.Log.Print(report.Plain(s.secrets.Scrub("Some files still belong to root: " + err.Error() + ". Remove them before the runner's next job.")))
		}
	}
}

// trustWorkspace lets git, wherever this run starts it, read the runner's repositories as root.
func (s *session) trustWorkspace() error {
	if s.guest == nil {
		return nil
	}
	environ, err := gitauth.TrustOwners(s.temp, s.variable)
	s.Environ = slices.Concat(s.Environ, environ)
	return err
}
