package gitauth

import (
	"errors"
	"fmt"
	"strings"

	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/agent"
)

// tidy undoes what pasting does to a key: CRLF, indentation, no final newline.
func tidy(text string) string {
	var b strings.Builder
	for line := range strings.Lines(text) {
		b.WriteString(strings.TrimSpace(line) + "\n")
	}
	return b.String()
}

// keyring holds a private key. Its errors quote nothing of the key.
func keyring(text string) (agent.Agent, error) {
	key, err := ssh.ParseRawPrivateKey([]byte(tidy(text)))
	if _, locked := errors.AsType[*ssh.PassphraseMissingError](err); locked || strings.Contains(text, "BEGIN ENCRYPTED PRIVATE KEY") {
		return nil, errors.New("`ssh-key` is protected by a passphrase. Give a key without one; `ssh-keygen -p -N '' -f FILE` removes it")
	}
	if err != nil && isPublic(text) {
		return nil, errors.New("`ssh-key` is a public key. Give the private one: the file without `.pub`")
	}
	ring := agent.NewKeyring()
	if err != nil || ring.Add(agent.AddedKey{PrivateKey: key}) != nil {
		return nil, errors.New("`ssh-key` is not a private key in OpenSSH or PEM form. Give the whole file, with its line breaks, from `-----BEGIN` to the end")
	}
	return ring, nil
}

func isPublic(text string) bool {
	_, _, _, _, err := ssh.ParseAuthorizedKey([]byte(text))
	return err == nil || strings.Contains(text, " PUBLIC KEY")
}

// checkKnownHosts refuses the lines that ssh would skip without a word.
func checkKnownHosts(text string) error {
	for i, line := range strings.Split(tidy(text), "\n") {
		if line == "" || line[0] == '#' {
			continue
		}
		// What follows the key is a comment, and the parser allows it only one word.
		fields, needed := strings.Fields(line), 3
		if line[0] == '@' {
			needed++
		}
		if _, _, _, _, _, err := ssh.ParseKnownHosts([]byte(strings.Join(fields[:min(needed, len(fields))], " "))); err != nil {
			return fmt.Errorf("line %d of `ssh-known-hosts` is not a host, a key type and a key. Give the lines that `ssh-keyscan HOST` prints", i+1)
		}
	}
	return nil
}
