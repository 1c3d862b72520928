<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="cave" tilewidth="16" tileheight="16" tilecount="6" columns="6">
 <image source="cave.png" width="96" height="16"/>
 <tile id="0" type="floor"/>
 <tile id="1" type="pebbles"/>
 <tile id="2" type="mushrooms"/>
 <tile id="3" type="rock">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="4" type="cliff">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="5" type="crystal">
  <properties>
   <property name="collides" type="bool" value="true"/>
  </properties>
 </tile>
</tileset>
