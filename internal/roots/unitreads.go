package roots

import (
	"path"
	"slices"
)

// This file is what a unit reads: files, and the outputs of other units.

// UnitFiles returns the files and folders that the unit in dir reads through Terragrunt, or nothing.
func (im Impact) UnitFiles(dir string) []string {
	u := im.tree.Module(dir).Unit
	if u == nil {
		return nil
	}
	return slices.Concat(u.Files, u.Folders)
}

// UnitsBefore returns the directories of the units that the one in dir comes after, at any depth.
func (l Linker) UnitsBefore(dir string) []string {
	dirs := []string{dir}
	for i := 0; i < len(dirs); i++ {
		if u := l.tree.Module(dirs[i]).Unit; u != nil {
			dirs = withMissing(dirs, u.After)
		}
	}
	return dirs[1:]
}

// unitReads has a Read for each root that a unit comes after, with no outputs if it uses none.
func (l Linker) unitReads(root Root, namesByDir map[string][]string) []Read {
	u := l.tree.Module(root.Path).Unit
	if u == nil {
		return nil
	}
	var reads []Read
	used := u.Reads()
	for _, dir := range u.After {
		read := Read{Unit: dir}
		for _, output := range used {
			if dependency := u.Dependencies[output.Dependency]; dependency.Dir == dir && !dependency.SkipsOutputs {
				read.UsesAll = read.UsesAll || output.Name == ""
				read.Outputs = append(read.Outputs, output.Name)
			}
		}
		if len(namesByDir[dir]) > 1 {
			read.Obstacle = "several roots have the directory of its `dependency`"
		}
		for _, name := range namesByDir[dir] {
			read.From = name
			reads = append(reads, read)
		}
	}
	return reads
}

// unitReadsAmong returns the files that the unit in dir reads through Terragrunt, or that pin Terragrunt for it.
func (im Impact) unitReadsAmong(dir string, files []string) []string {
	read := im.UnitFiles(dir)
	if len(read) == 0 {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(files), func(file string) bool {
		isPin := path.Base(file) == TerragruntVersionFile && Within(dir, path.Dir(file))
		// A submodule or a link changes as one path, with everything below it.
		return !isPin && !slices.ContainsFunc(read, func(name string) bool { return Within(file, name) || Within(name, file) })
	})
}

// unresolved says why the unit in dir may read any file, or is "".
func (im Impact) unresolved(dir string) string {
	if u := im.tree.Module(dir).Unit; u != nil {
		return u.Unresolved
	}
	return ""
}
