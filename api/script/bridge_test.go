package script

import (
	"os"
	"regexp"
	"testing"
)

func TestTheGuidesBridgeCrossesAPath(t *testing.T) {
	guide, err := os.ReadFile("../../docs/collision.md")
	if err != nil {
		t.Fatal(err)
	}
	texts := files{"bridge.test.ts": `import { equal, test } from "everacre/test";
		import { stoppedBy } from "everacre/server";
		test("one over and one under", (realm) => {
			const place = (name: string, x: number, y: number) => {
				const player = realm.join(name);
				realm.do((tx) => tx.entity(player.id())!.teleport({ map: "crossing", x, y }));
				return player;
			};
			const over = place("Over", 0.5, 2.5), under = place("Under", 5.5, 0.5);
			const cells = () => [over, under].map((p) => [Math.floor(p.me().at.x), Math.floor(p.me().at.y)]);
			const go = (a: [number, number], b: [number, number], ms: number) => {
				over.steer({ x: a[0], y: a[1] });
				under.steer({ x: b[0], y: b[1] });
				realm.wait(ms);
			};
			go([2.5, 0], [0, 1], 2000);
			equal(cells(), [[5, 2], [5, 2]]);
			for (const way of [1, -1]) { // neither can turn onto the other's way
				go([0, 3 * way], [3 * way, 0], 1000);
				equal(cells(), [[5, 2], [5, 2]]);
			}
			for (const player of [over, under]) player.walkTo({ x: 5.5, y: 2.5 });
			go([3, 0], [0, 3], 3000);
			equal(cells(), [[10, 2], [5, 4]]);
			realm.do((tx) => equal(stoppedBy.get(tx.entity(over.id())!), undefined));
		});`}
	for _, block := range regexp.MustCompile("(?s)```\\w+\r?\n(?://|#) (\\S+)\r?\n(.*?)```").FindAllStringSubmatch(string(guide), -1) {
		texts[block[1]] = block[2]
	}
	runTestsAndCheckTypes(t, texts)
}
