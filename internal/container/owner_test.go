package container

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/tfwarden/tfwarden/internal/test/testkit"
)

func fileEntry(name string, number uint64, modified int64, links int) entry {
	return entry{
		location: location{dir: "/workspace", name: name},
		stamp:    stamp{inode: inode{number: number}, modified: modified},
		links:    links,
	}
}

func TestNewOrRewritten(t *testing.T) {
	old := fileEntry("old", 1, 100, 1)
	before := map[location]stamp{old.location: old.stamp}
	for name, c := range map[string]struct {
		now  []entry
		want []string
	}{
		"untouched":                  {[]entry{old}, nil},
		"new":                        {[]entry{old, fileEntry("new", 2, 100, 1)}, []string{"new"}},
		"written to":                 {[]entry{fileEntry("old", 1, 101, 1)}, []string{"old"}},
		"replaced":                   {[]entry{fileEntry("old", 2, 100, 1)}, []string{"old"}},
		"two new names of one file":  {[]entry{fileEntry("a", 2, 100, 2), fileEntry("b", 2, 100, 2)}, []string{"a", "b"}},
		"a new name of an old file":  {[]entry{fileEntry("old", 1, 100, 2), fileEntry("a", 1, 100, 2)}, nil},
		"a name of a file elsewhere": {[]entry{fileEntry("a", 2, 100, 2)}, nil},
	} {
		t.Run(name, func(t *testing.T) {
			var got []string
			for _, at := range newOrRewritten(before, c.now) {
				got = append(got, at.name)
			}
			testkit.Equal(t, got, c.want)
		})
	}
}

// Either we are not root, or the folder is root's.
func TestNobodyIsAGuestInTheirOwnFolder(t *testing.T) {
	for _, workspace := range []string{t.TempDir(), filepath.Join(t.TempDir(), "missing")} {
		if Enter(workspace) != nil {
			t.Errorf("a guest in %s", workspace)
		}
	}
}

func TestChownStaysWithinItsFolder(t *testing.T) {
	dir := t.TempDir()
	outside := t.TempDir()
	testkit.Write(t, dir+"/file", "")
	testkit.Write(t, outside+"/file", "")
	testkit.NoError(t, os.Symlink(outside, dir+"/link"))

	// Anyone may give a file to themselves.
	g := &Guest{uid: os.Geteuid(), gid: os.Getegid()}
	testkit.NoError(t, g.chown(location{dir: dir, name: "file"}))
	testkit.WantError(t, g.chown(location{dir: dir, name: "link/file"}), "escapes")
}

// Only root can give a file away. For any other user the same steps must change no owner.
func TestLeaveHandsOverOnlyWhatRootMade(t *testing.T) {
	top := t.TempDir()
	us := os.Geteuid()
	host := us
	if us == 0 {
		host = 12345
	}
	for _, name := range []string{"workspace/old", "workspace/rewritten", "home/old", "ours/linked", "ours/target"} {
		testkit.Write(t, filepath.Join(top, name), "")
	}
	testkit.NoError(t, os.Chown(top+"/workspace", host, -1))
	testkit.NoError(t, os.Chown(top+"/home", host, -1))

	guest := Enter(top+"/workspace", top+"/home", top+"/ours", top+"/missing", "")
	testkit.Equal(t, guest != nil, us == 0)
	for _, name := range []string{"workspace/dir/new", "home/new", "ours/new"} {
		testkit.Write(t, filepath.Join(top, name), "")
	}
	testkit.NoError(t, os.Chtimes(top+"/workspace/rewritten", time.Time{}, time.Unix(1, 0)))
	testkit.NoError(t, os.Symlink(top+"/ours/target", top+"/workspace/symlink"))
	testkit.NoError(t, os.Link(top+"/ours/linked", top+"/workspace/hardlink"))
	if guest != nil {
		testkit.NoError(t, guest.Leave())
	}

	for name, want := range map[string]int{
		"workspace/dir":       host,
		"workspace/dir/new":   host,
		"workspace/rewritten": host,
		"workspace/symlink":   host,
		"home/new":            host,
		"workspace/old":       us,
		"workspace/hardlink":  us,
		"home/old":            us,
		"ours/new":            us,
		"ours/target":         us,
	} {
		var stat syscall.Stat_t
		testkit.NoError(t, syscall.Lstat(filepath.Join(top, name), &stat))
		if int(stat.Uid) != want {
			t.Errorf("%s belongs to %d, want %d", name, stat.Uid, want)
		}
	}
}
