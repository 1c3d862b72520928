package ldtk

type entityDef struct {
	UID              int
	TileRenderMode   string
	NineSliceBorders []float64 // top, right, bottom and left
}

// An area is a rectangle of pixels.
type area struct{ x, y, width, height float64 }

// part returns a rectangle of another size that has the same pivot.
func (a area) part(width, height float64, pivot [2]float64) area {
	// The conversions keep a processor from fusing the steps, and so rounding otherwise.
	return area{a.x + float64((a.width-width)*pivot[0]), a.y + float64((a.height-height)*pivot[1]), width, height}
}

func (a area) value() map[string]any {
	return map[string]any{"x": a.x, "y": a.y, "width": a.width, "height": a.height}
}

// look says how an entity's picture is drawn, where that is not by stretching
// one plain tile over the entity. It returns nil for nothing to say.
func (def entityDef) look(e entity, plainTile bool) map[string]any {
	look := map[string]any{}
	bounds := area{width: e.Width, height: e.Height}
	picture := area{float64(e.Tile.X), float64(e.Tile.Y), float64(e.Tile.W), float64(e.Tile.H)}
	crop, box := picture, bounds
	if min(crop.width, crop.height, box.width, box.height) >= 1 {
		scaleX, scaleY := box.width/crop.width, box.height/crop.height
		switch def.TileRenderMode {
		case "FitInside":
			scale := min(scaleX, scaleY)
			box = box.part(crop.width*scale, crop.height*scale, e.Pivot)
		case "Cover":
			scale := max(scaleX, scaleY)
			crop = crop.part(box.width/scale, box.height/scale, e.Pivot)
		case "FullSizeCropped":
			crop = crop.part(min(crop.width, box.width), min(crop.height, box.height), e.Pivot)
			fallthrough
		case "FullSizeUncropped":
			box = box.part(crop.width, crop.height, e.Pivot)
		case "Repeat":
			look["fill"] = "repeat"
		case "NineSlice":
			if b := def.NineSliceBorders; len(b) == 4 {
				look["fill"], look["borders"] = "nine_slice", []any{b[0], b[1], b[2], b[3]}
			}
		}
	}
	if crop != picture || !plainTile {
		look["crop"] = crop.value()
	}
	if box != bounds {
		look["box"] = box.value()
	}
	if len(look) == 0 {
		return nil
	}
	return look
}
