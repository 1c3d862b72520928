package script

import "testing"

func TestAScriptFindsAndRanks(t *testing.T) {
	r := play(t, files{"main.ts": `import { component, key, message, ranking, reverseRanking } from "everacre/server";
		const guild = component("guild", "everyone"), named = key(guild, "name");
		const best = ranking(guild, "fame"), worst = reverseRanking(guild, "fame");
		message("found").handle((tx, player, charter) => {
			guild.set(tx.spawn({ kind: "hall", name: charter.name }), charter);
			console.log(tx.ofKind("hall").length, tx.withComponent(guild).length, best.top(tx, 1), worst.rank(named.find(tx, "Owls")));
		});`})
	r.send("found", `{"name":"Owls","fame":2}`)
	r.send("found", `{"name":"Bats","fame":1}`)
	r.send("found", `{"name":"Owls","fame":3}`)
	const top = `[{"rank":1,"id":2,"name":"Owls","score":2}]`
	r.expect("main.ts:6> 1 1 "+top+" 1", "main.ts:6> 2 2 "+top+" 2", `to Ada: error {"message":"found","text":"\"Owls\" is taken"}`)
}
