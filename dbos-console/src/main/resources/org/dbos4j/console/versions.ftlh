<@page "Versions" "Versions">
<div class="heading"><h1>Versions</h1><@cacheAge/></div>
<section class="card" id="versions" data-live>
<@table versions, ["Version", "State", "First launched", "#Live processes", "#Unfinished", "#Actions"][0..<writable?then(6, 5)] "No version has been launched."; version>
  <#assign others = versions?filter(other -> other.app == version.app && other.name != version.name)>
  <td><a href="/workflows?version=${version.name?url}">${version.name}</a><div class="muted">${version.app}</div></td>
  <td>
    <#if version.liveProcesses gt 0><@badge "Live" "success"/><#elseif version.unfinished gt 0><@badge "Stranded" "halted"/><#else><@badge "Idle"/></#if>
    <#if version.retired><@badge "Retired"/></#if>
  </td>
  <td><@relativeTime version.firstLaunchedAt/></td>
  <td class="number">${version.liveProcesses}</td>
  <td class="number">${version.unfinished}</td>
  <#if writable><td><div class="actions">
    <#if version.unfinished gt 0 && others?has_content>
    <details class="menu"><summary>Move workflows</summary>
      <form method="post" action="/versions/move?${formatTargetQuery(version)}">
        <p class="muted">Pins up to ${version.unfinished} unfinished workflows to another version. A workflow whose history does not match that code is halted.</p>
        <label>To version<select name="to"><#list others as other><option value="${other.name}">${other.name}</option></#list></select></label>
        <button class="primary">Move</button>
      </form>
    </details>
    </#if>
    <#if version.retired><@button "/versions/unretire?${formatTargetQuery(version)}" "Unretire"/>
    <#else><@button "/versions/retire?${formatTargetQuery(version)}" "Retire" "Retire ${version.name}? Its processes will claim no new workflows from a queue."/></#if>
  </div></td></#if>
</@table>
</section>
</@page>
