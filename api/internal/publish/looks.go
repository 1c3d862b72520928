package publish

import (
	"github.com/everacre/everacre/content"
	"github.com/everacre/everacre/patch"
)

// Looks returns the hash of the asset that lists entities' looks, or "" if there is none.
func (p *Publisher) Looks() (string, error) {
	assets, err := p.store.Looks()
	if len(assets) == 0 {
		return "", err
	}
	return assets[0].String(), nil
}

// PublishLooks stores the looks with their document first, and tells players to read it.
func (p sink) PublishLooks(looks content.Looks) error {
	p.writing.Lock()
	defer p.writing.Unlock()
	if err := p.running.Err(); err != nil {
		return err
	}
	var assets []patch.Hash
	var document string
	if len(looks.Assets) > 0 {
		assets, document = append(assets, looks.Document), looks.Document.String()
	}
	for hash := range looks.Assets {
		if hash != looks.Document {
			assets = append(assets, hash)
		}
	}
	if old, err := p.Looks(); err != nil || old == document {
		return err
	}
	err := p.store.SetLooks(assets, func(hash patch.Hash) (string, []byte, error) {
		data, err := looks.Assets[hash].Read()
		return looks.Assets[hash].MediaType, data, err
	})
	if err != nil {
		return err
	}
	p.log.Info("published the looks")
	p.announceLooks(document)
	return nil
}
