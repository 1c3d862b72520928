package folder

// Poll lists the whole folder, and returns the files that have come, gone or
// changed since the last listing. It holds nothing open afterwards.
func (f *Folder) Poll() (changed []string, err error) {
	defer f.Close()
	before := f.files
	if err := f.Scan(); err != nil {
		return nil, err
	}
	for name, now := range f.files {
		was := before[name]
		stillBroken := was != nil && was.info == nil && now.info == nil
		if was != now && !stillBroken {
			changed = append(changed, name)
		}
	}
	for name := range before {
		if f.files[name] == nil {
			changed = append(changed, name)
		}
	}
	return changed, nil
}
