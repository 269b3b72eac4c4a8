package gitauth

import (
	"cmp"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"

	"al.essio.dev/pkg/shellescape"
	"golang.org/x/crypto/ssh/agent"
)

// SSH is what git needs to reach servers over SSH.
type SSH struct {
	Environ []string // the variables to add

	dir   string
	agent net.Listener // nil without a key
}

// maxSocketDir leaves room for the rest of a socket's path, of which macOS allows 104 bytes.
const maxSocketDir = 70

// OpenSSH serves the key from memory, through an agent whose socket is under
// temp, and has ssh accept only hosts that knownHosts or the user's files list.
// Either of key and knownHosts may be empty. The caller must Close the result.
func OpenSSH(key, knownHosts, temp string, getenv func(string) string) (*SSH, error) {
	if err := checkKnownHosts(knownHosts); err != nil {
		return nil, err
	}
	if len(temp) > maxSocketDir {
		temp = "/tmp"
	}
	dir, err := os.MkdirTemp(temp, "tfwarden-ssh-")
	if err != nil {
		return nil, fmt.Errorf("make a folder for the SSH agent: %w", err)
	}
	s := &SSH{dir: dir}
	hosts := filepath.Join(dir, "known_hosts")
	s.Environ = []string{"GIT_SSH_COMMAND=" + sshCommand(hosts, key != "", getenv)}
	if err := os.WriteFile(hosts, []byte(trimLines(knownHosts)), 0o600); err != nil {
		s.Close()
		return nil, err
	}
	if key == "" {
		return s, nil
	}
	if err := s.startAgent(key); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// Close stops the agent and removes its folder.
func (s *SSH) Close() {
	if s.agent != nil {
		_ = s.agent.Close()
	}
	_ = os.RemoveAll(s.dir) // it holds no secret
}

func (s *SSH) startAgent(key string) error {
	ring, err := newKeyring(key)
	if err != nil {
		return err
	}
	socket := filepath.Join(s.dir, "agent")
	s.agent, err = net.Listen("unix", socket)
	if err != nil {
		return fmt.Errorf("start the SSH agent: %w. Set `TMPDIR` to a folder that can hold a socket", err)
	}
	s.Environ = append(s.Environ, "SSH_AUTH_SOCK="+socket)
	go serveAgent(s.agent, ring)
	return nil
}

// serveAgent answers connections until the listener is closed.
func serveAgent(listener net.Listener, ring agent.Agent) {
	for {
		conn, err := listener.Accept()
		if err != nil {
			return
		}
		go func() {
			defer conn.Close()
			_ = agent.ServeAgent(ring, conn) // always ends in an error, when ssh hangs up
		}()
	}
}

// sshCommand adds to the user's own command, whose options therefore win.
func sshCommand(knownHosts string, withAgent bool, getenv func(string) string) string {
	// These go in the global list, which leaves the user's list as it is configured.
	// ssh finds ~ in /etc/passwd, and in a container HOME is somewhere else.
	files := []string{doubleQuote(knownHosts), "/etc/ssh/ssh_known_hosts", "/etc/ssh/ssh_known_hosts2"}
	if home := getenv("HOME"); home != "" {
		files = append(files, doubleQuote(filepath.Join(home, ".ssh", "known_hosts")))
	}
	options := []string{
		"BatchMode=yes",
		"StrictHostKeyChecking=yes",
		"UpdateHostKeys=no",
		"GlobalKnownHostsFile=" + strings.Join(files, " "),
	}
	if withAgent {
		options = append(options, "IdentityAgent=SSH_AUTH_SOCK", "IdentitiesOnly=no")
	}
	command := cmp.Or(getenv("GIT_SSH_COMMAND"), "ssh")
	for _, option := range options {
		command += " -o " + shellescape.Quote(option)
	}
	return command
}
