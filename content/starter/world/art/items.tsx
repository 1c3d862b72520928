<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="items" tilewidth="16" tileheight="16" tilecount="15" columns="5">
 <image source="items.png" width="80" height="48"/>
 <tile id="0" type="coin"/>
 <tile id="1" type="wood"/>
 <tile id="2" type="radish_seed"/>
 <tile id="3" type="pumpkin_seed"/>
 <tile id="4" type="radish"/>
 <tile id="5" type="pumpkin"/>
 <tile id="6" type="jelly"/>
 <tile id="7" type="gem"/>
 <tile id="8" type="sword"/>
 <tile id="9" type="heart"/>
 <tile id="10" type="trophy"/>
 <tile id="11" type="ladder"/>
 <tile id="12" type="sprout"/>
 <tile id="13" type="ripe_radish"/>
 <tile id="14" type="ripe_pumpkin"/>
</tileset>
