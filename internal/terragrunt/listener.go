package terragrunt

import (
	"encoding/gob"
	"net"
	"os"
	"path/filepath"
	"sync"

	"github.com/tfwarden/tfwarden/internal/terraform"
)

// listener answers the shims of one start of Terragrunt.
type listener struct {
	folder  string // private, since calls hold secrets
	socket  net.Listener
	serving sync.WaitGroup
}

// listen calls answer for each call, and for several at once. The caller must close the listener.
func listen(temp string, answer func(call) reply) (*listener, error) {
	const longestTemp = 80 // a socket's path has at most 103 bytes
	if len(temp) > longestTemp {
		temp = "/tmp"
	}
	shim, err := terraform.LinkToSelf(temp, shimName)
	if err != nil {
		return nil, err
	}
	l := &listener{folder: filepath.Dir(shim)}
	l.socket, err = net.Listen("unix", filepath.Join(l.folder, "s"))
	if err != nil {
		_ = os.RemoveAll(l.folder) // the first error is the one to report
		return nil, err
	}
	l.serving.Go(func() { l.accept(answer) })
	return l, nil
}

// environ makes Terragrunt take the shim for the tool.
func (l *listener) environ() []string {
	return []string{"TG_TF_PATH=" + filepath.Join(l.folder, shimName), socketVariable + "=" + l.socket.Addr().String()}
}

func (l *listener) accept(answer func(call) reply) {
	for {
		connection, err := l.socket.Accept()
		if err != nil {
			return
		}
		l.serving.Go(func() {
			defer connection.Close()
			var c call
			if gob.NewDecoder(connection).Decode(&c) == nil {
				_ = gob.NewEncoder(connection).Encode(answer(c)) // a shim that is gone needs none
			}
		})
	}
}

// close waits for the answers that are under way, such as a tool that is saving its state.
func (l *listener) close() {
	_ = l.socket.Close()
	l.serving.Wait()
	_ = os.RemoveAll(l.folder)
}
