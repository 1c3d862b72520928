<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="trees" tilewidth="48" tileheight="64" tilecount="12" columns="6">
 <tileoffset x="-16" y="0"/>
 <image source="trees.png" width="288" height="128"/>
 <tile id="0" type="tree"/>
 <tile id="1" type="tree"/>
 <tile id="2" type="tree"/>
 <tile id="3" type="tree"/>
 <tile id="4" type="tree"/>
 <tile id="5" type="tree"/>
 <tile id="6">
  <animation>
   <frame tileid="6" duration="140"/>
   <frame tileid="7" duration="140"/>
   <frame tileid="8" duration="140"/>
   <frame tileid="9" duration="140"/>
  </animation>
 </tile>
</tileset>
