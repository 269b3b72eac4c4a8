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

// Guest is root's stay in the folders of another user.
type Guest struct {
	uid, gid int
	dirs     []string
	before   map[place]stamp // what was root's on arrival
}

// place is a path within one of the folders.
type place struct{ dir, name string }

type inode struct{ device, number uint64 }

// stamp differs once a file has been replaced or written to.
type stamp struct {
	inode
	modified int64
}

// entry is a file, folder or link of root's.
type entry struct {
	place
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
	g := &Guest{uid: uid, gid: gid, before: map[place]stamp{}}
	for _, dir := range append([]string{workspace}, further...) {
		resolved, err := filepath.EvalSymlinks(dir)
		if dirUID, _ := owner(dir); err == nil && dirUID != 0 && !slices.Contains(g.dirs, resolved) {
			g.dirs = append(g.dirs, resolved)
		}
	}
	for _, e := range g.ownedByRoot() {
		g.before[e.place] = e.stamp
	}
	return g
}

// Leave gives the workspace's owner whatever root has made or rewritten since
// Enter. It follows no link, goes on after an error, and returns the first.
func (g *Guest) Leave() error {
	var first error
	for _, p := range made(g.before, g.ownedByRoot()) {
		if err := g.handOver(p); !errors.Is(err, fs.ErrNotExist) {
			first = cmp.Or(first, err)
		}
	}
	return first
}

// made returns the entries that are new or rewritten. A hard link counts only
// if all of its file's names do, since they share one owner.
func made(before map[place]stamp, now []entry) []place {
	var fresh []entry
	names := map[inode]int{}
	for _, e := range now {
		if old, was := before[e.place]; !was || old != e.stamp {
			fresh = append(fresh, e)
			names[e.inode]++
		}
	}
	var places []place
	for _, e := range fresh {
		if names[e.inode] >= e.links {
			places = append(places, e.place)
		}
	}
	return places
}

// handOver stays within the folder even if a process that is still running has
// put a link in the path since it was listed.
func (g *Guest) handOver(p place) error {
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

func entryOfRoot(dir, path string, d fs.DirEntry) (entry, bool) {
	if d == nil {
		return entry{}, false
	}
	info, err := d.Info()
	if err != nil {
		return entry{}, false
	}
	stat, ok := info.Sys().(*syscall.Stat_t)
	name, err := filepath.Rel(dir, path)
	if !ok || err != nil || stat.Uid != 0 {
		return entry{}, false
	}
	e := entry{place: place{dir, name}, links: 1}
	e.inode = inode{uint64(stat.Dev), stat.Ino} //nolint:unconvert // Dev is narrower on macOS

	if !info.IsDir() { // a folder is not rewritten by what is put in it
		e.modified, e.links = info.ModTime().UnixNano(), int(stat.Nlink)
	}
	return e, true
}

// owner is root for a path that cannot be read.
func owner(path string) (uid, gid int) {
	var stat syscall.Stat_t
	if syscall.Stat(path, &stat) != nil {
		return 0, 0
	}
	return int(stat.Uid), int(stat.Gid)
}
