<#-- The bars are SVG, because the content security policy allows no style attribute. -->
<#macro interval chart from to class="">
<#local x = chart.toPercent(from)><rect class="${class}" x="${x?c}%" width="${[chart.toPercent(to) - x, 0.1]?max?string("0.##")}%" y="4" height="10" rx="2"/>
</#macro>

<#macro cells chart bar position tone>
  <span class="muted number">${position}</span>
  <span class="label"><#nested></span>
  <span><#if tone != ""><@badge tone/></#if></span>
  <svg class="${tone?lower_case}" aria-hidden="true">
    <#if bar.step?? && bar.step.status == "RETRY" && bar.step.wakeAt??><@interval chart bar.to bar.step.wakeAt "delay"/></#if>
    <@interval chart bar.from bar.to/>
  </svg>
  <span class="number">${formatDuration(bar.getDuration())}</span>
</#macro>

<#-- Omits the parent's ID from a child's ID, so that the distinguishing suffix stays visible. -->
<#function abbreviateChildId parent id><#return id?starts_with(parent + "-")?then("…" + id?remove_beginning(parent), id)></#function>

<#macro bars chart parent>
<#if chart.bars?has_content>
<div class="timeline">
  <div class="row axis"><span class="number">#</span><span>Call</span><span>Status</span><span>${formatTimestamp(chart.from)}</span><span class="number">${formatDuration(chart.getDuration())}</span></div>
  <#list chart.bars as bar>
  <#if bar.step??>
  <#local step = bar.step>
  <details<#if step.superseded> class="superseded"</#if>>
    <summary class="row"><@cells chart bar step.isUndo()?then("↩", step.position?c) step.status>
      <#if step.kind != "step" && step.kind != "completed"><span class="muted">${(step.kind == "undo")?then("compensation", step.kind?replace("_", " "))}</span></#if>
      <#if step.kind == "result">${abbreviateChildId(parent, step.name)}<#elseif step.name != step.kind || step.kind == "step">${step.name}</#if>
      <#if step.kind == "step" && (step.attempt gt 1 || step.attempt == 1 && step.status == "RETRY")><span class="muted">· attempt ${step.attempt}</span></#if>
      <#if step.superseded><span class="muted">· superseded</span></#if>
    </@cells></summary>
    <div class="more">
      <p class="muted">${formatTimestamp(bar.from)}<#if step.isUndo()> · during compensation</#if><#if step.wakeAt??> · waits until ${formatTimestamp(step.wakeAt)}</#if></p>
      <#if step.reason??><p class="exception">${step.reason}</p></#if>
      <#if step.value??><@storedValue step.value/></#if>
      <#list step.children as child><@workflowLink child/> </#list>
    </div>
  </details>
  <#elseif bar.child??>
  <div class="row"><@cells chart bar "" bar.child.status><span class="muted">└</span> <@workflowLink bar.child.id abbreviateChildId(parent, bar.child.id)/></@cells></div>
  <#else>
  <div class="row idle"><@cells chart bar "" ""><span class="muted">enqueued</span></@cells></div>
  </#if>
  </#list>
</div>
<#else><p class="empty">No call is recorded.</p></#if>
</#macro>
