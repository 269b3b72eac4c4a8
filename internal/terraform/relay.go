package terraform

import (
	"fmt"
	"os"
	"path/filepath"
	"syscall"
)

// A cloud block may take its workspace from TF_WORKSPACE and from nowhere else, and terraform-exec removes that variable.
// So the tool is started through this very program under another name, which puts the variable back and becomes the tool.
const (
	relayName      = "tfwarden-relay"
	relayTool      = "TFWARDEN_RELAY_TOOL"
	relayWorkspace = "TFWARDEN_RELAY_WORKSPACE"
)

// programFor returns what to start for the tool, and the variables that it needs.
func programFor(b Binary, s Settings) (program string, environ []string, err error) {
	if !s.IsCloud || s.Workspace == "" {
		return b.Path, nil, nil
	}
	program, err = LinkToSelf(s.Temp, relayName)
	if err != nil {
		return "", nil, fmt.Errorf("pass the workspace to the cloud block: %w", err)
	}
	return program, []string{relayTool + "=" + b.Path, relayWorkspace + "=" + s.Workspace}, nil
}

// LinkToSelf gives this program another name, in a new, private folder within temp.
func LinkToSelf(temp, name string) (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	dir, err := os.MkdirTemp(temp, "")
	if err != nil {
		return "", err
	}
	link := filepath.Join(dir, name)
	return link, os.Symlink(self, link)
}

// Relay becomes the tool if this process was started to, and then returns only a failure. main must call it.
func Relay() (status int, isRelay bool) {
	if filepath.Base(os.Args[0]) != relayName {
		return 0, false
	}
	tool := os.Getenv(relayTool)
	environ := append(os.Environ(), "TF_WORKSPACE="+os.Getenv(relayWorkspace))
	err := syscall.Exec(tool, append([]string{tool}, os.Args[1:]...), environ)
	fmt.Fprintln(os.Stderr, "tfwarden could not start the tool:", err)
	return 1, true
}
