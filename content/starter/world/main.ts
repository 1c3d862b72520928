// The game's rules, one file for each topic. Only the server sees them.
import "./rules/building";
import "./rules/cave";
import "./rules/farm";
import "./rules/house";
import "./rules/leaderboard";
import "./rules/shop";
import "./rules/slimes";
import "./rules/trees";
