package container

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"
)

// Guest tracks what root writes in another user's folders, to hand it to that user afterwards.
type Guest struct {
	uid, gid int
	dirs     []string
	before   map[location]stamp // what root owned at Enter
}

// location is a path within one of the folders.
type location struct{ dir, name string }

type inode struct{ device, number uint64 }

// stamp differs once a file has been replaced or written to.
type stamp struct {
	inode
	modified int64
}

// entry is a file, folder or link of root's.
type entry struct {
	location
	stamp
	links int // how many names it has; 1 for a folder
}

// Enter notes what root owns in the workspace and in the further folders. It
// returns nil unless the process is root's and the workspace is not. A further
// folder that is root's own, such as /root, is left out.
func Enter(workspace string, further ...string) *Guest {
	uid, gid := owner(workspace)
	if os.Geteuid() != 0 || uid == 0 {
		return nil
	}
	g := &Guest{uid: uid, gid: gid, before: map[location]stamp{}}
	for _, dir := range append([]string{workspace}, further...) {
		resolved, err := filepath.EvalSymlinks(dir)
		if err != nil {
			continue
		}
		dirUID, _ := owner(dir)
		if dirUID != 0 && !slices.Contains(g.dirs, resolved) {
			g.dirs = append(g.dirs, resolved)
		}
	}
	for _, e := range g.ownedByRoot() {
		g.before[e.location] = e.stamp
	}
	return g
}

// Leave gives the workspace's owner whatever root has made or rewritten since
// Enter. It follows no link, goes on after an error, and returns the first.
func (g *Guest) Leave() error {
	var first error
	for _, p := range newOrRewritten(g.before, g.ownedByRoot()) {
		if err := g.chown(p); !errors.Is(err, fs.ErrNotExist) {
			first = cmp.Or(first, err)
		}
	}
	return first
}

// newOrRewritten returns the entries that are new or rewritten. A hard link counts only
// if all of its file's names do, since they share one owner.
func newOrRewritten(before map[location]stamp, now []entry) []location {
	var fresh []entry
	names := map[inode]int{}
	for _, e := range now {
		if old, existed := before[e.location]; !existed || old != e.stamp {
			fresh = append(fresh, e)
			names[e.inode]++
		}
	}
	var locations []location
	for _, e := range fresh {
		if names[e.inode] >= e.links {
			locations = append(locations, e.location)
		}
	}
	return locations
}

// chown stays within the folder even if a process that is still running has
// put a link in the path since it was listed.
func (g *Guest) chown(p location) error {
	root, err := os.OpenRoot(p.dir)
	if err != nil {
		return err
	}
	defer root.Close()
	return root.Lchown(p.name, g.uid, g.gid)
}

func (g *Guest) ownedByRoot() []entry {
	var found []entry
	for _, dir := range g.dirs {
		// The walk has no errors: what root cannot read has gone meanwhile.
		_ = filepath.WalkDir(dir, func(path string, d fs.DirEntry, _ error) error {
			if path != dir && slices.Contains(g.dirs, path) {
				return fs.SkipDir // it has a walk of its own
			}
			if e, ok := entryOfRoot(dir, path, d); ok {
				found = append(found, e)
			}
			return nil
		})
	}
	return found
}

// entryOfRoot describes a path in dir, if root owns it.
func entryOfRoot(dir, path string, d fs.DirEntry) (entry, bool) {
	if d == nil {
		return entry{}, false
	}
	info, err := d.Info()
	if err != nil {
		return entry{}, false
	}
	stat, ok := info.Sys().(*syscall.Stat_t)
	if !ok || stat.Uid != 0 {
		return entry{}, false
	}
	name, err := filepath.Rel(dir, path)
	if err != nil {
		return entry{}, false
	}
	e := entry{location: location{dir: dir, name: name}, links: 1}
	e.inode = inode{device: uint64(stat.Dev), number: stat.Ino} //nolint:unconvert // Dev is narrower on macOS

	if !info.IsDir() { // a folder is not rewritten by what is put in it
		e.modified = info.ModTime().UnixNano()
		e.links = int(stat.Nlink)
	}
	return e, true
}

// owner returns who owns a path: root for one that cannot be read.
func owner(path string) (uid, gid int) {
	var stat syscall.Stat_t
	if syscall.Stat(path, &stat) != nil {
		return 0, 0
	}
	return int(stat.Uid), int(stat.Gid)
}
