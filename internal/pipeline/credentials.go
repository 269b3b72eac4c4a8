package pipeline

import (
	"context"

	"github.com/tfwarden/tfwarden/internal/cloudid"
	"github.com/tfwarden/tfwarden/internal/env"
	"github.com/tfwarden/tfwarden/internal/gitauth"
	"github.com/tfwarden/tfwarden/internal/result"
)

// variable reads the environment that child processes get.
func (s *session) variable(name string) string { return env.Get(s.Environ, name) }

// checkIdentity holds the job's credentials to the root's expect-identity.
func (j *job) checkIdentity() error {
	expected, err := cloudid.Parse(j.root.ExpectIdentity)
	if err != nil || len(expected) == 0 {
		return err
	}
	if j.PlanJSON != "" {
		j.out.Warnings = append(j.out.Warnings, "`expect-identity` was not checked: `plan-json` does not say whose credentials made the plan.")
		return nil
	}
	found, err := expected.Check(func(cloud cloudid.Cloud) (string, error) {
		if cloud == cloudid.AWS {
			return j.awsAccount()
		}
		return cloudid.GoogleProject(j.dir(), j.variable)
	})
	for _, name := range found {
		j.out.Identities = append(j.out.Identities, j.secrets.Scrub(name))
	}
	return err
}

func (s *session) findAWSAccount(ctx context.Context) (string, error) {
	return cloudid.AWSAccount(ctx, s.Dir, s.Environ)
}

// withModuleAccess gives the tool ssh-key and git-token for as long as work
// takes. Only init needs them, and it runs no provider.
func (j *job) withModuleAccess(work func() error) (err error) {
	var environ []string
	if j.GitToken != "" {
		if environ, err = gitauth.Token(j.GitToken, j.Workflow.ServerURL, j.variable); err != nil {
			return result.Failf(result.ReasonInput, "%v", err)
		}
	}
	if j.SSHKey != "" || j.SSHKnownHosts != "" {
		ssh, err := gitauth.OpenSSH(j.SSHKey, j.SSHKnownHosts, j.temp, j.variable)
		if err != nil {
			return result.Failf(result.ReasonInput, "%v", err)
		}
		defer ssh.Close()
		environ = append(environ, ssh.Environ...)
	}
	defer j.runner.WithEnv(environ)()
	return work()
}
