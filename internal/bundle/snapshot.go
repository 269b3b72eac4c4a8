package bundle

import (
	"io/fs"
	"path/filepath"
	"time"

	"golang.org/x/sys/unix"
)

// snapshot is the state of the files, links and folders in an area, by absolute path.
type snapshot map[string]stamp

// stamp differs once a file has been written to.
type stamp struct {
	kind fs.FileMode
	size int64
	// changed is the inode's time. A reproducible build sets the modification time back, but cannot set this.
	changed    int64
	unreadable bool // a folder that cannot be listed
}

// takeSnapshot follows no link, and passes over sockets, pipes and devices.
func takeSnapshot(top string, skips func(path string) bool) snapshot {
	s := snapshot{}
	_ = filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error { // it returns no error but SkipDir
		switch {
		case path == top:
		case err != nil:
			s[path] = stamp{kind: fs.ModeDir, unreadable: true}
		case skips(path) && entry.IsDir():
			return fs.SkipDir
		case skips(path):
		case entry.IsDir():
			s[path] = stamp{kind: fs.ModeDir}
		default:
			if now, ok := stampOf(path); ok {
				s[path] = now
			}
		}
		return nil
	})
	return s
}

// stampOf is false for all but a regular file or a link that exists.
func stampOf(path string) (stamp, bool) {
	var stat unix.Stat_t
	if err := unix.Lstat(path, &stat); err != nil {
		return stamp{}, false
	}
	s := stamp{size: stat.Size, changed: stat.Ctim.Nano()}
	switch stat.Mode & unix.S_IFMT {
	case unix.S_IFREG:
		return s, true
	case unix.S_IFLNK:
		s.kind = fs.ModeSymlink
		return s, true
	}
	return stamp{}, false
}

func (s stamp) isSince(t time.Time) bool { return s.changed >= t.UnixNano() }
