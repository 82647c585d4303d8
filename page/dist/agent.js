"use strict";(()=>{var n=new Map,t=new FinalizationRegistry(e=>n.delete(e));})();
