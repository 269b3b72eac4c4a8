package cloudid

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/service/sts"
)

const (
	probeFlag  = "--internal-aws-probe"
	stsTimeout = 30 * time.Second
)

// answer is what the probe prints.
type answer struct{ Account, Error string }

// AWSAccount asks STS whose credentials the SDK's default chain finds in environ.
//
// The SDK reads only its own process's environment, and hands that on to a
// credential_process. So the question is put by a probe: this program again,
// started with the environment that the tool gets. main must call Probe.
func AWSAccount(ctx context.Context, dir string, environ []string) (string, error) {
	program, err := os.Executable()
	if err != nil {
		return "", fmt.Errorf("find tfwarden's own binary: %w", err)
	}
	ctx, cancel := context.WithTimeout(ctx, 2*stsTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, program, probeFlag)
	cmd.Dir = dir
	cmd.Env = append([]string{}, environ...) // nil would mean ours
	cmd.WaitDelay = time.Second
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("ask AWS STS: %w", err)
	}
	var a answer
	if err := json.Unmarshal(out, &a); err != nil {
		return "", fmt.Errorf("ask AWS STS: %w", err)
	}
	if a.Error != "" {
		return "", fmt.Errorf("%s. Log in to AWS before this step, with the credentials in `AWS_*` variables", a.Error)
	}
	return a.Account, nil
}

// Probe answers AWSAccount if that is what started this process, and reports
// whether it was.
func Probe(args []string, out io.Writer) bool {
	if len(args) != 1 || args[0] != probeFlag {
		return false
	}
	ctx, cancel := context.WithTimeout(context.Background(), stsTimeout)
	defer cancel()
	account, err := callerAccount(ctx)
	a := answer{Account: account}
	if err != nil {
		a.Error = err.Error()
	}
	_ = json.NewEncoder(out).Encode(a) // the reader takes no answer for an error
	return true
}

func callerAccount(ctx context.Context) (string, error) {
	// The provider's block may be all that names a region, and STS needs one.
	settings, err := config.LoadDefaultConfig(ctx, config.WithDefaultRegion("us-east-1"))
	if err != nil {
		return "", err
	}
	caller, err := sts.NewFromConfig(settings).GetCallerIdentity(ctx, &sts.GetCallerIdentityInput{})
	if err != nil {
		return "", err
	}
	if aws.ToString(caller.Account) == "" {
		return "", errors.New("STS named no account")
	}
	return *caller.Account, nil
}
