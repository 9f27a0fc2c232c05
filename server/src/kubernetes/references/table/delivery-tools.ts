// Argo Rollouts and Workflows, Tekton, KEDA, Crossplane and Karpenter.
import type { Subject } from '../rows';
import { SCALE } from './workloads';

const ARGO = 'argoproj.io';
const SCALERS = 'keda.sh/Scaled{Object,Job}';
const ROLLOUT = { from: `${ARGO}/Rollout`, effect: 'the Rollout is degraded (InvalidSpec)' };
const ANALYSES = 'spec.strategy.*.{analysis,steps[].analysis,prePromotionAnalysis,postPromotionAnalysis}.templates[]';

export const deliveryTools: Subject = {
  clusterWide: 'ClusterTriggerAuthentication EC2NodeClass',
  passive: `keda.sh/{ScaledObject,TriggerAuthentication,ClusterTriggerAuthentication} ${ARGO}/{AnalysisTemplate,AppProject} */ProviderConfig karpenter.sh/* karpenter.k8s.aws/*`,
  references: [
    { ...ROLLOUT, at: 'spec.strategy.*', nameAt: '{active,preview,stable,canary}Service', to: 'Service' },
    { ...ROLLOUT, at: 'spec.workloadRef', to: '*', kindAt: 'kind' },
    {
      ...ROLLOUT,
      at: ANALYSES,
      nameAt: 'templateName',
      to: `${ARGO}/AnalysisTemplate`,
      when: (entry) => !entry.get('clusterScope'),
    },
    {
      from: `${ARGO}/{Workflow,CronWorkflow}`,
      at: '{spec,spec.workflowSpec}.workflowTemplateRef',
      to: `${ARGO}/WorkflowTemplate`,
      when: (reference) => !reference.get('clusterScope'),
      effect: 'the workflow fails before it starts',
    },
    {
      from: 'tekton.dev/Pipeline',
      at: 'spec.{tasks,finally}[].taskRef',
      to: 'tekton.dev/Task',
      kindAt: 'kind',
      defaultKind: 'Task',
      when: (reference) => !reference.get('resolver') && !reference.get('bundle'),
      effect: 'its runs fail (CouldntGetTask)',
    },
    {
      from: 'tekton.dev/PipelineRun',
      at: 'spec.pipelineRef',
      to: 'tekton.dev/Pipeline',
      when: (reference) => !reference.get('resolver') && !reference.get('bundle'),
      effect: 'the run fails (CouldntGetPipeline)',
    },
    { ...SCALE, from: 'keda.sh/ScaledObject', at: 'spec.scaleTargetRef', defaultKind: 'Deployment' },
    {
      from: SCALERS,
      at: 'spec.triggers[].authenticationRef',
      to: 'keda.sh/{TriggerAuthentication,ClusterTriggerAuthentication}',
      kindAt: 'kind',
      defaultKind: 'TriggerAuthentication',
      effect: 'the trigger has no credentials',
    },
    {
      from: 'keda.sh/TriggerAuthentication',
      at: 'spec.secretTargetRef[]',
      to: 'Secret',
      keysAt: 'key',
      effect: 'the trigger has no credentials',
    },
    {
      from: '*/{ProviderConfig,ClusterProviderConfig}',
      at: 'spec.{credentials,identity}.secretRef',
      to: 'Secret',
      namespaceAt: 'namespace',
      keysAt: 'key',
      effect: 'the provider has no credentials',
    },
    {
      from: 'karpenter.sh/NodePool',
      at: 'spec.template.spec.nodeClassRef',
      to: 'karpenter.k8s.aws/EC2NodeClass',
      kindAt: 'kind',
      effect: 'the pool makes no nodes',
    },
  ],
  innerReferences: [
    {
      from: `${ARGO}/{Workflow,WorkflowTemplate,ClusterWorkflowTemplate}`,
      at: 'spec.{entrypoint,templates[].dag.tasks[].template,templates[].steps[][].template}',
      among: 'spec.templates[].name',
      when: ({ root }) => !root.at('spec', 'workflowTemplateRef'),
      effect: 'the workflow fails before it starts (template name undefined)',
    },
    {
      from: 'tekton.dev/Pipeline',
      at: 'spec.tasks[].runAfter[]',
      among: 'spec.tasks[].name',
      effect: "Tekton refuses the Pipeline (wasn't present in Pipeline)",
    },
  ],
};
