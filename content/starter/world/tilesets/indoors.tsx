<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="indoors" tilewidth="16" tileheight="16" tilecount="80" columns="16">
 <image source="indoors.png" width="256" height="80"/>
 <tile id="0" type="floor"/>
 <tile id="1" type="floor"/>
 <tile id="2" type="floor"/>
 <tile id="3" type="floor"/>
 <tile id="64">
  <animation>
   <frame tileid="64" duration="130"/>
   <frame tileid="65" duration="130"/>
   <frame tileid="66" duration="130"/>
   <frame tileid="67" duration="130"/>
  </animation>
 </tile>
</tileset>
