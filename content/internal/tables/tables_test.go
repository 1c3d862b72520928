package tables

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/everacre/everacre/content/internal/problem"
)

// result gives a file's rows, or else its first problem.
func result(file, data string) string {
	var problems problem.List
	table, isMap := Read(file, []byte(data), &problems)
	if isMap {
		return "a map"
	} else if table == nil {
		return problems.Items[0].Error()
	}
	var lines []string
	for _, key := range table.Keys {
		lines = append(lines, key+" "+string(table.Rows[key]))
	}
	return strings.Join(lines, "\n")
}

func TestEverySpellingGivesTheSameRows(t *testing.T) {
	const want = `axe {"id":"axe","name":"Hache, é","price":1234.5,"rare":true}` + "\n" + `saw {"id":"saw","name":"1984","price":-7}`
	for _, c := range [][2]string{
		{"t.csv", "id,name,price,rare\naxe,\"Hache, é\",1234.5,true\nsaw,1984,-7,\n"},
		{"t.CSV", "\ufeffid;name;price;rare\r\naxe;Hache, é;1234,5;WAHR\r\n;;;\r\nsaw;1984;-7;\r\n\r\n"},
		{"t.csv", "Prices, 2026;;;\n\nid;name;price;rare\naxe;Hache, \xe9;1.234,50;TRUE\nsaw;1984;-7,00"},
		{"t.csv", "sep=;\n;id;name;price;rare;;\n;axe;Hache, é;1\u00a0234,5;VRAI;;\n;saw;1984;−7;;;\n"},
		{"t.csv", "Prices\rby Ada\rid, name, price, rare\raxe , \"Hache, é\", \"1,234.50\", True\rsaw, 1984, -7\r"},
		{"t.csv", "id,name,price,rare\naxe,\"Hache, é\",\"1234,5\",true\nsaw,1984,-7,\n"},
		{"t.tsv", "id\tname : text\tprice:Number\trare\naxe\tHache, é\t1.2345E+03\ttrue\nsaw\t1984\t-7\t\n"},
		{"t.json", `[{"id":"axe","name":"Hache, \u00e9","price":1234.50,"rare":true},{"id":"saw","name":"1984","price":-7,"rare":null}]`},
		{"t.json", `{"axe":{"name":"Hache, é","price":1234.5,"rare":true},"saw":{"name":"1984","price":-7}}`},
		{"t.yaml", "- {id: axe, name: 'Hache, é', price: 1234.5, rare: true}\n- id: saw\n  name: 1984\n  price: -7\n"},
		{"t.yml", "_cheap: &cheap {price: -7}\naxe:\n\tname: Hache, é\n\tprice: 1234.5\n\trare: true\nsaw: {name: 1984, <<: *cheap}\n"},
	} {
		if got := result(c[0], c[1]); got != want {
			t.Errorf("%q gave\n%s", c[1], got)
		}
	}
}

func TestWhatACellMeans(t *testing.T) {
	for _, c := range [][3]string{
		{"t.csv", "id,n\n7,1.250\n", `7 {"id":7,"n":1.25}`},
		{"t.csv", "id;n\na;1,250\n", `a {"id":"a","n":1.25}`},
		{"t.csv", "id;n;m\na;1.250;0,5\n", `a {"id":"a","n":1250,"m":0.5}`},
		{"t.csv", "id,n,m\na,\"1,250\",0.5\n", `a {"id":"a","n":1250,"m":0.5}`},
		{"t.csv", "id,n\n007,12345678901234567890\n", `007 {"id":"007","n":"12345678901234567890"}`},
		{"t.csv", "id,v:text\na,1.10\n", `a {"id":"a","v":"1.10"}`},
		{"t.csv", "id\naxe\n", `axe {"id":"axe"}`},
		{"t.csv", "id,color\na,#FFF\n", `a {"id":"a","color":"#FFF"}`},
		{"t.csv", "id,price\n", ""},
		{"t.yaml", "1: {drops: [a, {n: 0x10}]}\n", `1 {"id":1,"drops":["a",{"n":16}]}`},
		{"t.yaml", "speed: 2\nmotto: hi\n", `speed {"id":"speed","value":2}` + "\n" + `motto {"id":"motto","value":"hi"}`},
		{"t.yaml", "rows: {n: 1}\nlegend: {n: 2}\n", `rows {"id":"rows","n":1}` + "\n" + `legend {"id":"legend","n":2}`},
		{"t.yaml", "legend: {n: 2}\nhero: {n: 3}\n", `legend {"id":"legend","n":2}` + "\n" + `hero {"id":"hero","n":3}`},
		{"t.yaml", "legend: {.: floor}\nrows: |\n  ..\n", "a map"},
		{"t.json", `{"layers":[],"tilewidth":16}`, "a map"},
		{"t.json", `{"tilecount":4,"tilewidth":16}`, "a map"},
	} {
		if got := result(c[0], c[1]); got != c[2] {
			t.Errorf("%q gave\n%s\nwant\n%s", c[1], got, c[2])
		}
	}
}

func TestAMistakeHasItsLineAndCause(t *testing.T) {
	for _, c := range [][3]string{
		{"t.csv", "id,price\naxe,5\n\nsaw,12o\n", `:4: the column "price" needs a number, as in its other rows, and not the text "12o"`},
		{"t.csv", "id,price\naxe,l2\nsaw,5\n", `:2: the column "price" needs a number`},
		{"t.csv", "id,price\naxe,5\nsaw,free\npot,2\n", `:3: the column "price" needs a number`},
		{"t.csv", "id,price:number\naxe,free\n", `:2: the column "price" needs a number`},
		{"t.csv", "id,rare\na,true\nb,ture\nc,false\n", `:3: the column "rare" needs true or false`},
		{"t.csv", "Title\nid,note\naxe,\"a\nb\"\naxe,c\n", `:5: the key "axe" is repeated from line 3`},
		{"t.csv", "id,n\n1,a\n1.0,b\n", `:3: the key "1" is repeated`},
		{"t.csv", "id,price\n,5\n", `:2: the row has no "id"`},
		{"t.csv", "id,price\naxe,12,5\n", `:2: "5" is in column 3, which the header on line 1 does not name`},
		{"t.csv", "id,price,price\n", `:1: two columns are named "price"`},
		{"t.csv", "axe,12\nsaw,7\n", `:1: this line is taken for the header`},
		{"t.csv", "1,1,-1\n2,2,2\n", `keep exported maps out`},
		{"t.csv", "Prices,by Ada\nid,price\naxe,1\nsaw,2\n", `:2: the column "by Ada" needs a number`},
		{"t.csv", "id,price\naxe,\"1,250\"\n", `:2: it is not clear whether 1,250 has thousands or decimals`},
		{"t.csv", "id;price\naxe;1.250\n", `:2: it is not clear`},
		{"t.csv", "id;price\naxe;12,50 €\n", `:2: "12,50 €" is a number with a currency or percent sign`},
		{"t.csv", "id,price\naxe,#REF!\n", `:2: the column "price" holds the spreadsheet's error #REF!`},
		{"t.csv", "id,name\naxe,\"Axe\nsaw,Saw\n", `:2: the CSV is broken`},
		{"t.csv", "PK\x03\x04\x14\x00", `:1: the file is not text`},
		{"t.csv", "id,n\na,1\nb,2\nTotal,3\n", `:4: the last row, "Total", looks like the spreadsheet's sums`},
		{"t.csv", "```csv\nid,n\na,1\n```\n", `:4: this line is Markdown`},
		{"t.json", `[{"rare":true,"id":"axe"}]`, `:1: the row's key, "rare", is true or false`},
		{"t.json", "[{\"id\":\"a\",\"n\":\"n/a\"},\n{\"id\":\"b\",\"n\":2}]", `:1: the column "n" needs a number`},
		{"t.csv", " \n", `:1: the file is empty`},
		{"t.json", "{\"axe\":{\"n\":1},\n\"axe\":{\"n\":2}}", `:2: the key "axe" is repeated from line 1`},
		{"t.json", "[{\"id\":\"a\",\"n\":1,\n\"n\":2}]", `:2: "n" is repeated`},
		{"t.json", "[{\"id\":\"a\",\"n\":1},\n{\"id\":\"b\",\"n\":\"2\"}]", `:2: the column "n" needs a number`},
		{"t.json", "[{\"id\":\"a\"},\n7]", `:2: a row cannot be 7`},
		{"t.json", "[{\"id\":\"a\"},\n{}]", `:2: a row cannot be empty`},
		{"t.json", "[{\"id\":1e999}]", `:1: the number 1e999 is too large`},
		{"t.yaml", "axe: {n: 1}\naxe: {n: 2}\n", `:2: the YAML is broken: mapping key "axe" already defined`},
		{"t.yaml", "axe: {n: 1}\nsaw:\n  n: 12o\n", `:3: the column "n" needs a number`},
		{"t.yaml", "axe: {n: 1}\nsaw: 5\npot: {n: 2}\n", `:2: the row "saw" needs key: value pairs`},
		{"t.yaml", "axe: 12\nsaw: 12o\npot: 3\n", `:2: the column "value" needs a number`},
		{"t.yaml", "hello\n", `:1: the file holds no rows`},
	} {
		if got := result(c[0], c[1]); !strings.Contains(got, c[2]) {
			t.Errorf("%q gave\n%s\nwant %s", c[1], got, c[2])
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, seed := range []string{"T;\nid;n:text;m\na;1.250;0,5\n", `[{"id":1,"a":[null,{"b":true}]}]`, "a: &a {n: 1}\nb: {<<: *a}\n", "- {id: ~, n: 1}\n"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, file := range []string{"t.csv", "t.json", "t.yaml"} {
			var problems problem.List
			table, isMap := Read(file, data, &problems)
			if (table == nil) != (isMap || problems.Failed()) {
				t.Fatalf("%s gave %v and %v", file, table, problems.Items)
			}
			for i := 0; table != nil && i < len(table.Keys); i++ {
				var row map[string]any
				if err := json.Unmarshal(table.Rows[table.Keys[i]], &row); err != nil || len(table.Rows) != len(table.Keys) {
					t.Fatalf("%s gave %v: %v", file, table, err)
				}
			}
		}
	})
}

func BenchmarkFiveThousandRows(b *testing.B) {
	data := []byte("id;name;price;weight\n")
	for i := range 5000 {
		data = fmt.Appendf(data, "item%d;Item %[1]d;%[1]d;%[1]d,5\n", i)
	}
	for b.Loop() {
		if table, _ := Read("t.csv", data, &problem.List{}); table == nil {
			b.Fatal("it was refused")
		}
	}
}
