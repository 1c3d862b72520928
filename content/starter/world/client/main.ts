// What the browser adds to the stock page. It only asks: the rules decide.
import "./bag";
import "./effects";
import "./goal";
import "./hud.css";
import "./leaderboard";
import "./shop";
import "./taps";
